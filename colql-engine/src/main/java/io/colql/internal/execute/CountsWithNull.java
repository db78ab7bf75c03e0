package io.colql.internal.execute;

import com.fasterxml.jackson.annotation.JsonValue;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2ObjectMaps;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts by value of which one is for null. JSON has no null key, so there it gets a name that no value has. */
final class CountsWithNull extends Object2ObjectMaps.UnmodifiableMap<@Nullable Object, Long> {
    private static final long serialVersionUID = 1L;

    CountsWithNull(Map<@Nullable Object, Long> counts) {
        super(new Object2ObjectLinkedOpenHashMap<>(counts));
    }

    /** The one change that the superclass lets through. */
    @Override
    public Long computeIfAbsent(@Nullable Object value, Function<? super @Nullable Object, ? extends Long> count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String toString() {
        return new LinkedHashMap<>(this).toString();
    }

    @JsonValue
    Map<Object, Long> json() {
        String name = "(null)";
        while (containsKey(name)) {
            name = "(" + name + ")";
        }
        Map<Object, Long> named = new LinkedHashMap<>();
        for (Map.Entry<@Nullable Object, Long> count : entrySet()) {
            Object value = count.getKey();
            named.put(value == null ? name : value, count.getValue());
        }
        return named;
    }
}
