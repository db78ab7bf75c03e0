package io.colql.internal.feed;

import io.colql.ErrorCode;
import io.colql.feed.Feed;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.FeedStatus.State;
import io.colql.internal.execute.RowKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.table.Table;
import io.colql.internal.util.Daemons;
import io.colql.internal.write.Write;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a feed again and again on one thread, until it is closed. Its fields are guarded by the {@link FeedState}. */
public final class FeedRunner {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;
    private static final int RESTS_FOR_EACH_TRY = 4;
    private static final long LONGEST_REST_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final long CLOSE_MILLIS = 10_000;

    private final Table<?> table;
    private final List<StoredColumn> key;
    private final Feed feed;
    private final boolean skips;
    private final FeedState state = new FeedState();
    private final Thread thread;
    private @Nullable TableSink sink;
    private long pauseMillis;
    private long startedAt;
    private long nextRunAt = System.nanoTime();

    private FeedRunner(Table<?> table, Feed feed, boolean skips) {
        this.table = table;
        this.key = RowKey.tableKey(table.shape(), table.version()).key().columns();
        this.feed = feed;
        this.skips = skips;
        this.thread = Daemons.named("colql-feed-" + table.shape().table() + "-").newThread(this::runUntilClosed);
        // A feed may load the application's classes by name, as Kafka's client does.
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
    }

    public static FeedRunner start(Table<?> table, Feed feed, boolean skips) {
        FeedRunner runner = new FeedRunner(table, feed, skips);
        table.writer().follow(runner.state);
        Instant moment = table.sourceMoment();
        if (moment != null) {
            runner.state.startFrom(moment);
        }
        table.takeSourceMomentFrom(runner.state::moment);
        runner.thread.start();
        return runner;
    }

    private void runUntilClosed() {
        for (TableSink run = nextRun(); run != null; run = nextRun()) {
            Throwable failure = null;
            try {
                feed.run(run);
            } catch (Throwable thrown) {
                failure = thrown;
            }
            ended(run, failure);
        }
    }

    /** Waits until a run is due, and returns its sink, or null once closed. */
    private @Nullable TableSink nextRun() {
        synchronized (state) {
            while (state.state() != State.CLOSED) {
                long nanos = state.waitsForRefresh() ? Long.MAX_VALUE : nextRunAt - System.nanoTime();
                if (nanos <= 0) {
                    Thread.interrupted(); // That was meant for the run before.
                    startedAt = System.nanoTime();
                    sink = new TableSink(table, key, state, skips);
                    return sink;
                }
                try {
                    TimeUnit.NANOSECONDS.timedWait(state, nanos);
                } catch (InterruptedException woken) {
                    // By a refresh or a close, which the loop now sees.
                }
            }
            return null;
        }
    }

    private void ended(TableSink run, @Nullable Throwable failure) {
        synchronized (state) {
            sink = null;
            if (!run.isOpen()) {
                return; // It was ended from outside, so whatever it threw means nothing.
            }
            run.close();
            if (failure instanceof ReloadNeeded reason) {
                state.reloadNext(table.shape().table(), String.valueOf(reason.getMessage()));
            } else if (failure instanceof Applier.KeyTaken) {
                // If two of the source's rows have that key, the reload says so.
                state.reloadNext(table.shape().table(), "a new row has the key of one that it holds");
            } else if (failure != null) {
                state.failed(Failures.ofRun(table.shape().table(), failure));
            } else {
                state.fallBehind();
            }
            pauseMillis = run.hasCaughtUp() || pauseMillis == 0
                    ? FIRST_PAUSE_MILLIS
                    : Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
            // Instances that one fault broke should not all come back at the same moment.
            long millis = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
            long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
            if (failure instanceof FeedException refusal
                    && refusal.code() != ErrorCode.IO_ERROR
                    && !run.hasCaughtUp()) {
                // Someone has to act first, and each try may read the whole source.
                nanos = Math.max(
                        nanos, Math.min(RESTS_FOR_EACH_TRY * (System.nanoTime() - startedAt), LONGEST_REST_NANOS));
            }
            nextRunAt = System.nanoTime() + nanos;
        }
    }

    public FeedStatus status() {
        return state.status();
    }

    public CompletableFuture<Void> catchUp() {
        CompletableFuture<Void> future;
        TableSink run;
        synchronized (state) {
            future = state.await();
            run = sink;
        }
        if (run != null) {
            run.wake();
        }
        return future;
    }

    public CompletableFuture<Void> refresh() {
        endRun(state::demandReload);
        return catchUp();
    }

    public void close() {
        // Inside another write this fails now, and not once the feed is half closed.
        Write.begin(List.of(table.writer())).close();
        endRun(() -> state.close(table.shape().table()));
        table.writer().unfollow(state);
        try {
            if (!thread.equals(Thread.currentThread())) {
                thread.join(CLOSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void endRun(Runnable transition) {
        TableSink run;
        synchronized (state) {
            transition.run();
            nextRunAt = System.nanoTime();
            run = sink;
            if (run != null) {
                run.close();
            }
            thread.interrupt();
        }
        if (run != null) {
            run.wake();
        }
    }
}
