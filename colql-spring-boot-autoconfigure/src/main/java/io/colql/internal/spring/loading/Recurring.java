package io.colql.internal.spring.loading;

import java.time.Duration;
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
    private boolean running;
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
            if (running) {
                return result;
            }
            running = true;
        }
        dispatch();
        return result;
    }

    private void dispatch() {
        try {
            background.execute(() -> serve(work));
        } catch (RuntimeException refused) {
            serve(() -> {
                throw refused;
            });
        }
    }

    private void serve(LongSupplier run) {
        CompletableFuture<Long> request = begin();
        Runnable answer = () -> {};
        if (request != null) {
            try {
                long result = run.getAsLong();
                answer = () -> request.complete(result);
            } catch (Throwable failure) {
                answer = () -> request.completeExceptionally(failure);
            }
        }
        // The answer runs the caller's callbacks, which may ask for another run and wait for it.
        if (end()) {
            dispatch();
        }
        answer.run();
    }

    private synchronized @Nullable CompletableFuture<Long> begin() {
        return takeWaiting();
    }

    /** Returns whether a request came in during the run. */
    private synchronized boolean end() {
        running = waiting != null;
        resetTimer();
        return running;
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
        Duration delay = state == State.STARTED && !running ? pause.get() : Duration.ZERO;
        timer = delay.isZero() ? null : background.after(delay, this::request);
    }

    static CancellationException stopping() {
        return new CancellationException("the application is stopping");
    }
}
