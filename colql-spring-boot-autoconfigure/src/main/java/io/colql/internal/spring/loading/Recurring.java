package io.colql.internal.spring.loading;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work that runs in the background on request, and again after a pause, one run at a time. A request is served by a run
 * that starts after it, and all requests that wait share that run.
 */
final class Recurring {
    private enum State {
        NEW,
        STARTED,
        STOPPED
    }

    private final Background background;
    private final LongSupplier work;
    private final Supplier<Duration> pause;

    // Guarded by this.
    private State state = State.NEW;
    private @Nullable Instant runningSince;
    private @Nullable CompletableFuture<Long> waiting;
    private @Nullable Future<?> timer;

    /** The pause is asked for after each run, and zero means that none follows by itself. */
    Recurring(Background background, LongSupplier work, Supplier<Duration> pause) {
        this.background = background;
        this.work = work;
        this.pause = pause;
    }

    synchronized void start() {
        state = State.STARTED;
        resetTimer();
    }

    /** Cancels the timer and the requests that wait. A run under way may ask {@link #isStopped()}. */
    void stop() {
        CompletableFuture<Long> dropped;
        synchronized (this) {
            state = State.STOPPED;
            dropped = takeWaiting();
        }
        if (dropped != null) {
            dropped.completeExceptionally(stopping());
        }
    }

    synchronized boolean isStopped() {
        return state == State.STOPPED;
    }

    /** Returns when the run under way was handed to the executor, where it may still be waiting. */
    synchronized @Nullable Instant runningSince() {
        return runningSince;
    }

    CompletableFuture<Long> request() {
        CompletableFuture<Long> result;
        synchronized (this) {
            if (state == State.STOPPED) {
                return CompletableFuture.failedFuture(stopping());
            }
            if (waiting == null) {
                waiting = new CompletableFuture<>();
            }
            result = waiting.copy();
            if (runningSince != null) {
                return result;
            }
            runningSince = Instant.now();
        }
        try {
            background.execute(() -> serve(work));
        } catch (RuntimeException refused) {
            serve(() -> {
                throw refused;
            });
        }
        return result;
    }

    private void serve(LongSupplier run) {
        do {
            Runnable answer = attempt(run, begin());
            // The answer runs the caller's callbacks, which may ask for another run and wait for it.
            end();
            answer.run();
        } while (resume());
    }

    private static Runnable attempt(LongSupplier run, @Nullable CompletableFuture<Long> request) {
        if (request == null) {
            return () -> {};
        }
        try {
            long result = run.getAsLong();
            return () -> request.complete(result);
        } catch (Throwable failure) {
            return () -> request.completeExceptionally(failure);
        }
    }

    private synchronized @Nullable CompletableFuture<Long> begin() {
        return takeWaiting();
    }

    private synchronized void end() {
        runningSince = null;
        resetTimer();
    }

    /** Takes on a request that came in during the run, unless another thread has. A bounded executor may have none. */
    private synchronized boolean resume() {
        boolean unserved = waiting != null && runningSince == null;
        runningSince = unserved ? Instant.now() : runningSince;
        return unserved;
    }

    private @Nullable CompletableFuture<Long> takeWaiting() {
        CompletableFuture<Long> taken = waiting;
        waiting = null;
        resetTimer();
        return taken;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The work records its own failures.
    private void resetTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
        Duration delay = state == State.STARTED && runningSince == null ? pause.get() : Duration.ZERO;
        timer = delay.isZero() ? null : background.after(delay, this::request);
    }

    static CancellationException stopping() {
        return new CancellationException("the application is stopping");
    }
}
