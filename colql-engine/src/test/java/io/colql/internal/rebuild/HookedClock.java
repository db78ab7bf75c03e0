package io.colql.internal.rebuild;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that stands still, and lets a test act at the point where the engine next reads it. */
public final class HookedClock extends Clock {
    private final AtomicReference<Runnable> hook = new AtomicReference<>();

    public void onNextReading(Runnable action) {
        hook.set(action);
    }

    public void runOutOfMemoryOnNextReading() {
        onNextReading(() -> {
            throw new OutOfMemoryError("simulated");
        });
    }

    public boolean isArmed() {
        return hook.get() != null;
    }

    @Override
    public Instant instant() {
        Runnable action = hook.getAndSet(null);
        if (action != null) {
            action.run();
        }
        return Instant.EPOCH;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return this;
    }
}
