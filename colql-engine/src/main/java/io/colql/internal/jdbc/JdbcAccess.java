package io.colql.internal.jdbc;

import io.colql.internal.load.LoadSettings;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the polling feed reach the query behind a public source, which has no public method for that. */
public final class JdbcAccess {
    public record Parts(JdbcQuery query, LoadSettings load) {}

    private static volatile @Nullable Function<Object, Parts> unwrap;

    private JdbcAccess() {}

    /** Called as the public source's class is initialized, which is before there is a source to ask about. */
    public static void install(Function<Object, Parts> accessor) {
        unwrap = accessor;
    }

    public static Parts of(Object source) {
        return Objects.requireNonNull(unwrap).apply(source);
    }
}
