package io.colql.internal.util;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A counter for each constant of an enum, cheap to increment from many threads. */
public final class EnumCounter<E extends Enum<E>> {
    private final Class<E> type;
    private final LongAdder[] counts;

    public EnumCounter(Class<E> type) {
        this.type = type;
        this.counts = Stream.generate(LongAdder::new)
                .limit(type.getEnumConstants().length)
                .toArray(LongAdder[]::new);
    }

    public void increment(E constant) {
        counts[constant.ordinal()].increment();
    }

    /** Returns the counts as they are now, but for a constant that stands for nothing having happened. */
    public Map<E, Long> toMapWithout(@Nullable E none) {
        Map<E, Long> map = new EnumMap<>(type);
        for (E constant : type.getEnumConstants()) {
            if (constant != none) {
                map.put(constant, counts[constant.ordinal()].sum());
            }
        }
        return Collections.unmodifiableMap(map);
    }
}
