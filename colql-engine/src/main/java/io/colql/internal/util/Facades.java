package io.colql.internal.util;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Lets ColQL's other public packages, its starter and its tests reach what is behind a public object, which has no
 * public method for that. Internals know no facade, so it comes as an object.
 */
public final class Facades {
    private static final Map<Class<?>, Function<Object, ?>> ACCESSORS = new ConcurrentHashMap<>();

    private Facades() {}

    /** Called as a facade's class is initialized, which is before there is an instance to ask about. */
    public static <F, I> void register(Class<F> facade, Class<I> inner, Function<F, I> accessor) {
        ACCESSORS.put(inner, accessor.compose(facade::cast));
    }

    public static <I> I unwrap(Object facade, Class<I> inner) {
        return inner.cast(Objects.requireNonNull(ACCESSORS.get(inner)).apply(facade));
    }
}
