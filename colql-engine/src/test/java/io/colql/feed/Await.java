package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits for what a feed does on its own thread. */
public final class Await {
    private static final long SECONDS = 60;

    private Await() {}

    public static void until(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as("time past the deadline")
                    .isNegative();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    static void done(CompletableFuture<Void> future) {
        future.orTimeout(SECONDS, TimeUnit.SECONDS).join();
    }

    static FeedException failure(CompletableFuture<Void> future) {
        Throwable thrown = catchThrowable(() -> done(future));
        assertThat(thrown).cause().isInstanceOf(FeedException.class);
        return (FeedException) thrown.getCause();
    }
}
