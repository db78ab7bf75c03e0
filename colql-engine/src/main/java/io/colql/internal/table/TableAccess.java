package io.colql.internal.table;

import io.colql.internal.util.Arguments;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets ColQL's other public packages, its starter and its tests reach the engine behind a public table, which has no
 * public method for that. Internals know no facade, so the table comes as an object.
 */
public final class TableAccess {
    private static volatile @Nullable Function<Object, Table<?>> unwrap;

    private TableAccess() {}

    /** Called as the public table's class is initialized, which is before there is a table to ask about. */
    public static void install(Function<Object, Table<?>> accessor) {
        unwrap = accessor;
    }

    public static Table<?> of(Object table) {
        Arguments.present(table, "table");
        return Objects.requireNonNull(unwrap).apply(table);
    }
}
