package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import io.colql.internal.feed.FeedDetails;
import io.colql.internal.feed.FeedReport;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.table.TableAccess;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Has one table follow its feed while the context runs, and reloads it on an interval and on demand. */
public final class FeedKeeper {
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

    /** Returns null while the feed is closed. */
    public @Nullable FeedDetails details() {
        return FeedDetails.of(TableAccess.of(table));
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
