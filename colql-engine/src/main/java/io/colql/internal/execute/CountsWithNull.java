package io.colql.internal.execute;

import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts by value of which one is for null. JSON has no null key, so there it gets a name that no value has. */
final class CountsWithNull extends AbstractMap<@Nullable Object, Long> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<@Nullable Object, Long> counts;

    CountsWithNull(Map<@Nullable Object, Long> counts) {
        this.counts = Collections.unmodifiableMap(counts);
    }

    @Override
    public Set<Entry<@Nullable Object, Long>> entrySet() {
        return counts.entrySet();
    }

    @Override
    public @Nullable Long get(@Nullable Object value) {
        return counts.get(value);
    }

    @Override
    public boolean containsKey(@Nullable Object value) {
        return counts.containsKey(value);
    }

    @JsonValue
    Map<Object, Long> json() {
        String name = "(null)";
        while (counts.containsKey(name)) {
            name = "(" + name + ")";
        }
        Map<Object, Long> named = new LinkedHashMap<>();
        for (Entry<@Nullable Object, Long> count : counts.entrySet()) {
            Object value = count.getKey();
            named.put(value == null ? name : value, count.getValue());
        }
        return named;
    }
}
