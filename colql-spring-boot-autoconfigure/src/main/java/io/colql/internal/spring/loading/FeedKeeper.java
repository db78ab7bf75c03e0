package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import io.colql.internal.feed.FeedReport;
import io.colql.internal.spring.config.SourceProperties;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Has one table follow its feed while the context runs, and reloads it on an interval and on demand. */
public final class FeedKeeper {
    private static final Log log = LogFactory.getLog("io.colql.source");
    private static final long LOOK_MILLIS = 100;
    private static final int LOOKS_BETWEEN_LOGS = 50;

    /** How many looks in a row find a feed broken before start-up gives up. It tries again several times meanwhile. */
    private static final int LOOKS_AT_A_BREAK = 20;

    private final ColTable<?> table;
    private final FeedSource source;
    private final SourceProperties properties;
    private final Recurring reloads;

    // Guarded by this. A context that is stopped and started again gets a new follower, and the counts go on.
    private Follower follower;
    private @Nullable FeedStatus earlier;

    /** Starts to follow at once, so that the table never takes a local write that the feed would then undo. */
    FeedKeeper(ColTable<?> table, FeedSource source, SourceProperties properties, Background background) {
        this.table = table;
        this.source = source;
        this.properties = properties;
        this.reloads = new Recurring(background, this::reload, properties::refresh);
        this.follower = Follower.start(table, source.feed(), properties.onError());
    }

    public String kind() {
        return source.kind();
    }

    /** Returns the pause between reloads, or zero if there is none. */
    public Duration interval() {
        return properties.refresh();
    }

    public synchronized FeedStatus status() {
        FeedStatus now = follower.status();
        return earlier == null
                ? now
                : new FeedReport(
                        now.state(),
                        earlier.ready() || now.ready(),
                        now.lagMillis(),
                        earlier.applied() + now.applied(),
                        earlier.skipped() + now.skipped(),
                        earlier.reloads() + now.reloads(),
                        earlier.mended() + now.mended(),
                        now.activity(),
                        now.lastError());
    }

    /** Returns why a feed is broken or stopped, if it is. A status keeps its last error after a recovery too. */
    public static @Nullable String presentError(FeedStatus status) {
        boolean failed = status.state() == FeedStatus.State.RECOVERING || status.state() == FeedStatus.State.STOPPED;
        return failed ? status.lastError() : null;
    }

    public CompletableFuture<Void> catchUp() {
        return follower().catchUp();
    }

    public CompletableFuture<Long> refresh() {
        return reloads.request();
    }

    private long reload() {
        try {
            follower().refresh().get();
            return table.size();
        } catch (ExecutionException e) {
            throw (FeedException) e.getCause();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Recurring.stopping();
        }
    }

    /** Waits for as long as the first load takes, but not through a break, as {@link #catchUp} would. */
    void awaitReady() throws InterruptedException {
        long start = System.nanoTime();
        CompletableFuture<Void> ready = catchUp();
        int broken = 0;
        for (int looks = 1; !isDone(ready); looks++) {
            FeedStatus status = status();
            broken = status.state() == FeedStatus.State.RECOVERING && status.activity() == null ? broken + 1 : 0;
            if (broken == LOOKS_AT_A_BREAK) {
                throw new Unreachable(String.valueOf(status.lastError()));
            }
            if (looks % LOOKS_BETWEEN_LOGS == 0) {
                log.info("Table '" + table.name() + "' has not caught up yet"
                        + (status.activity() == null ? "" : ": " + status.activity()));
            }
        }
        log.info("Table '" + table.name() + "' caught up with " + table.size() + " rows in "
                + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ms");
    }

    /** The feed keeps breaking. The message is its last error. */
    static final class Unreachable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreachable(String lastError) {
            super(lastError);
        }
    }

    private static boolean isDone(CompletableFuture<Void> ready) throws InterruptedException {
        try {
            ready.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException notYet) {
            return false;
        } catch (ExecutionException e) {
            throw (FeedException) e.getCause();
        }
    }

    void start() {
        synchronized (this) {
            FeedStatus status = status();
            if (status.state() == FeedStatus.State.CLOSED) {
                follower = Follower.start(table, source.feed(), properties.onError());
                earlier = status;
            }
        }
        reloads.start();
    }

    void stop() {
        reloads.stop();
        follower().close();
    }

    private synchronized Follower follower() {
        return follower;
    }
}
