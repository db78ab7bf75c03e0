package io.colql.internal.feed;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.FeedStatus.State;
import io.colql.internal.util.Daemons;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a follower shares among its runs and its callers: the status, and who waits to catch up. Guarded by itself. */
final class FeedState {
    private static final System.Logger LOG = System.getLogger("io.colql");

    /** By the first mark that will satisfy them. All who ask between two marks share one future. */
    private final NavigableMap<Long, CompletableFuture<Void>> waiters = new TreeMap<>();

    private final Map<Class<?>, Object> memories = new HashMap<>();

    private long marks;
    private State state = State.STARTING;
    private boolean ready;
    private boolean mustReload;
    private boolean retriesAfterRefusals;
    private boolean retrying;

    /** The {@link System#nanoTime} that the lag counts from, unless a live feed reports a figure of its own. */
    private long behindSince = System.nanoTime();

    private long lagMillis;
    private boolean confirms;
    private boolean startedBehind;
    private long heardAt;
    private long longestSilence = Long.MAX_VALUE;
    private long applied;
    private long skipped;
    private long skippedBeforeReloading;
    private long skippedAndReloaded;
    private long reloads;
    private long mended;
    private @Nullable String activity;
    private @Nullable String lastError;

    /** Why the feed is stopped or closed, if it is. */
    private @Nullable FeedException end;

    synchronized FeedStatus status() {
        long now = System.nanoTime();
        long lag = state == State.LIVE && !confirms ? lagMillis : TimeUnit.NANOSECONDS.toMillis(now - behindSince);
        // Worked out here, since the feed's thread may be the one that hangs.
        boolean silent = state == State.LIVE && now - heardAt > longestSilence;
        return new FeedReport(
                silent ? State.RECOVERING : state,
                ready,
                lag,
                applied,
                skipped,
                reloads,
                mended,
                activity,
                silent
                        ? "the source has been silent for " + TimeUnit.NANOSECONDS.toSeconds(now - heardAt) + " s"
                        : lastError);
    }

    synchronized FeedDetails details() {
        return new FeedDetails(
                skipped - skippedAndReloaded,
                memories.get(CheckLog.class) instanceof CheckLog log ? log.report() : null);
    }

    /** Makes the lag count from the moment of the rows that the table starts with. */
    synchronized void startFrom(Instant moment) {
        long age = Math.max(0, System.currentTimeMillis() - moment.toEpochMilli());
        behindSince = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(age);
        startedBehind = true;
    }

    /** Returns the moment that the lag counts from, or null while that is only the feed's start. */
    synchronized @Nullable Instant moment() {
        return ready || confirms || startedBehind ? Instant.now().minusMillis(status().lagMillis()) : null;
    }

    synchronized <M> M memory(Class<M> type, Supplier<M> first) {
        return type.cast(memories.computeIfAbsent(type, unused -> first.get()));
    }

    synchronized void retryAfterRefusals() {
        retriesAfterRefusals = true;
    }

    synchronized boolean isRetrying() {
        return retrying;
    }

    synchronized boolean waitsForRefresh() {
        return state == State.STOPPED && !retriesAfterRefusals;
    }

    synchronized State state() {
        return state;
    }

    synchronized CompletableFuture<Void> await() {
        return end != null
                ? CompletableFuture.failedFuture(end)
                : waiters.computeIfAbsent(marks + 1, mark -> new CompletableFuture<>())
                        .copy();
    }

    synchronized boolean isAwaited() {
        return waiters.containsKey(marks + 1);
    }

    synchronized long mark() {
        return ++marks;
    }

    synchronized void caughtUp(long mark) {
        if (state != State.LIVE) {
            lagMillis = 0;
        }
        state = State.LIVE;
        end = null;
        retrying = false;
        ready = true;
        heardAt = System.nanoTime();
        activity = null;
        release(waiters.headMap(mark, true), null);
    }

    /** Callers' continuations run on another thread, where they cannot hold up the feed. */
    private static void release(Map<Long, CompletableFuture<Void>> futures, @Nullable FeedException failure) {
        for (CompletableFuture<Void> future : futures.values()) {
            Daemons.unbounded().execute(() -> {
                if (failure == null) {
                    future.complete(null);
                } else {
                    future.completeExceptionally(failure);
                }
            });
        }
        futures.clear();
    }

    synchronized boolean mustReload() {
        return mustReload;
    }

    /** Makes the next run reload, and leaves a stopped feed stopped until that has worked. */
    synchronized void reloadNext(String table, String reason) {
        LOG.log(retrying ? Level.DEBUG : Level.INFO, () -> "Table '" + table + "' reloads, since " + reason);
        mustReload = true;
        fallBehind();
    }

    /** Makes the next run reload, also after a stop. */
    synchronized void demandReload() {
        if (state != State.CLOSED) {
            mustReload = true;
            retrying = false;
            end = null;
            if (state == State.LIVE || state == State.STOPPED) {
                leave(ready ? State.RELOADING : State.STARTING);
            }
        }
    }

    synchronized void fallBehind() {
        if (state == State.LIVE) {
            leave(State.RELOADING);
        }
    }

    synchronized void beginReload() {
        skippedBeforeReloading = skipped;
    }

    synchronized void reloaded() {
        skippedAndReloaded = skippedBeforeReloading;
        mustReload = false;
        reloads++;
    }

    synchronized void failed(FeedException failure) {
        boolean stops = failure.place() != null;
        State next = stops ? State.STOPPED : State.RECOVERING;
        if (state != next || !Objects.equals(failure.getMessage(), lastError)) {
            LOG.log(Level.WARNING, () -> (stops ? "A feed stopped: " : "A feed will retry: ") + failure.getMessage());
        }
        lastError = failure.getMessage();
        end = stops ? failure : null;
        mustReload |= stops && retriesAfterRefusals;
        retrying |= stops;
        leave(next);
        if (stops || failure.code() != ErrorCode.IO_ERROR) {
            release(waiters, failure);
        }
    }

    synchronized void close(String table) {
        end = new FeedException(ErrorCode.IO_ERROR, table, "the feed is closed", null, null);
        leave(State.CLOSED);
        release(waiters, end);
    }

    private void leave(State next) {
        if (state == State.LIVE && !confirms) {
            behindSince = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(lagMillis);
        }
        state = next;
        activity = null;
    }

    synchronized void applied(int changes) {
        applied += changes;
    }

    /** Logs the 1st, 2nd, 4th and so on, so that a source full of faults does not fill the log. */
    synchronized void skipped(FeedException refusal) {
        lastError = refusal.getMessage();
        if (Long.bitCount(++skipped) == 1) {
            LOG.log(Level.WARNING, "A feed skipped a change (" + skipped + " so far): " + lastError);
        }
    }

    synchronized void mended(int rows) {
        mended += rows;
    }

    synchronized void confirm(long nanos) {
        heardAt = System.nanoTime();
        // A source's clock may be ahead of what we took it to be.
        long moment = nanos - heardAt > 0 ? heardAt : nanos;
        behindSince = !confirms || moment - behindSince > 0 ? moment : behindSince;
        confirms = true;
    }

    synchronized void expectHeartbeats(long nanos) {
        longestSilence = nanos;
    }

    synchronized void lag(long millis) {
        lagMillis = Math.max(0, millis);
    }

    synchronized void activity(String text) {
        activity = text;
    }
}
