package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.PostgresFeed;
import io.colql.internal.postgres.Database;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One new table on its way to catching up with its feed, as the thread that makes it sees it. */
final class FirstLoad {
    private static final Log log = LogFactory.getLog("io.colql.source");
    private static final long NANOS_BETWEEN_LOGS = TimeUnit.SECONDS.toNanos(5);

    /** How long a feed is seen broken before start-up gives up. It tries again several times meanwhile. */
    private static final long LONGEST_BREAK_NANOS = TimeUnit.SECONDS.toNanos(2);

    private enum Outcome {
        PENDING,
        CAUGHT_UP,
        UNREACHABLE,
        REFUSED
    }

    private record Started(FeedKeeper feed, CompletableFuture<Void> caughtUp, long nanos) {}

    private final ColTable<?> table;
    private final TableSettings settings;
    private final FeedSource source;
    private final boolean restored;
    private final Supplier<FeedKeeper> follow;
    private final Consumer<FeedKeeper> owner;

    private @Nullable Started started;
    private Outcome outcome = Outcome.PENDING;
    private @Nullable FeedException refusal;
    private boolean inspected;
    private long lookedAt;
    private long loggedAt;
    private long brokenNanos;

    FirstLoad(
            ColTable<?> table,
            TableSettings settings,
            FeedSource source,
            boolean restored,
            Supplier<FeedKeeper> follow,
            Consumer<FeedKeeper> owner) {
        this.table = table;
        this.settings = settings;
        this.source = source;
        this.restored = restored;
        this.follow = follow;
        this.owner = owner;
    }

    String name() {
        return table.name();
    }

    boolean followsPostgres() {
        return source.feed() instanceof PostgresFeed;
    }

    boolean blocks() {
        return settings.startup() == SourceProperties.Startup.BLOCKING;
    }

    /** Starts the feed unless it runs, and has the action run once that has caught up or failed. */
    void start(Runnable done) {
        if (started == null) {
            FeedKeeper feed = follow.get();
            lookedAt = System.nanoTime();
            loggedAt = lookedAt;
            started = new Started(feed, feed.catchUp(), lookedAt);
        }
        var unused = started.caughtUp().whenComplete((nothing, failure) -> done.run());
    }

    /** Notes how far the feed has come. A first load may take any time, but a break may not. */
    void look() {
        Started run = Objects.requireNonNull(started);
        if (outcome != Outcome.PENDING) {
            return;
        }
        long now = System.nanoTime();
        if (run.caughtUp().isDone()) {
            end(run, now);
            return;
        }
        FeedStatus status = run.feed().status();
        String activity = status.activity();
        inspected |= activity != null && !activity.equals(Database.CONNECTING);
        boolean broken = status.state() == FeedStatus.State.RECOVERING && activity == null;
        brokenNanos = broken ? brokenNanos + now - lookedAt : 0;
        lookedAt = now;
        if (brokenNanos >= LONGEST_BREAK_NANOS) {
            outcome = Outcome.UNREACHABLE;
        } else if (now - loggedAt >= NANOS_BETWEEN_LOGS) {
            loggedAt = now;
            log.info("Table '" + name() + "' has not caught up yet" + (activity == null ? "" : ": " + activity));
        }
    }

    private void end(Started run, long now) {
        try {
            run.caughtUp().join();
            outcome = Outcome.CAUGHT_UP;
            log.info("Table '" + name() + "' caught up with " + table.size() + " rows in "
                    + TimeUnit.NANOSECONDS.toMillis(now - run.nanos()) + " ms");
        } catch (CompletionException e) {
            refusal = (FeedException) e.getCause();
            outcome = Outcome.REFUSED;
        }
    }

    /** A table with restored rows can serve them until its source is back, so a break does not stop start-up. */
    boolean mayServe() {
        return outcome == Outcome.CAUGHT_UP || (outcome == Outcome.UNREACHABLE && restored);
    }

    boolean hasFailed() {
        return outcome != Outcome.PENDING && !mayServe();
    }

    /** Returns whether it is known by now what its database lacks. */
    boolean isChecked() {
        return outcome != Outcome.PENDING || inspected || !followsPostgres();
    }

    Optional<FeedException> refusal() {
        return Optional.ofNullable(refusal);
    }

    String problem() {
        // A refusal's message ends with its remedy, for the log. In the report that is the action.
        String reason = refusal == null
                ? Objects.requireNonNull(started).feed().status().lastError()
                : String.valueOf(refusal.getMessage()).replace("; to mend it: " + refusal.remedy(), ".");
        return "Table '" + name() + "' cannot follow its source. " + reason;
    }

    /** Returns what to do about its failure, unless the feed has a remedy of its own. */
    @Nullable
    String advice() {
        if (refusal != null && refusal.remedy() != null) {
            return null;
        }
        String keys = settings.prefix() + ".source";
        return "Correct the source or the settings under " + keys
                + (refusal != null && refusal.place() != null
                        ? ". To go on without such changes, set " + keys + ".on-error=skip."
                        : ". To start without the source, set " + keys + ".startup=background.");
    }

    void handOver() {
        start(() -> {});
        owner.accept(Objects.requireNonNull(started).feed());
    }

    void abandon() {
        if (started != null) {
            started.feed().stop();
        }
    }
}
