package io.colql.internal.spring.monitor;

import java.util.concurrent.atomic.LongAdder;

/** How often something ran, and for how long. A Micrometer timer would cost as much as the key lookup that it times. */
public final class Tally {
    private final LongAdder count = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    Tally() {}

    void add(long durationNanos) {
        count.increment();
        if (durationNanos != 0) {
            nanos.add(durationNanos);
        }
    }

    public long count() {
        return count.sum();
    }

    public long totalNanos() {
        return nanos.sum();
    }
}
