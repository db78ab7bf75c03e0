package io.colql.internal.util;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** A value for each thread that asks. Unlike a {@link ThreadLocal}'s, all of them go when this does. */
public final class PerThread<V> {
    private final Map<Thread, V> values = new ConcurrentHashMap<>(4);
    private final Function<Thread, V> factory;

    public PerThread(Supplier<V> factory) {
        this.factory = thread -> factory.get();
    }

    public V get() {
        V value = values.get(Thread.currentThread());
        return value != null ? value : values.computeIfAbsent(Thread.currentThread(), factory);
    }

    /** Returns the values, once their threads have done with them. */
    public List<V> all() {
        return new ArrayList<>(values.values());
    }
}
