package io.colql.internal.table;

import io.colql.ColTable;
import io.colql.internal.util.Arguments;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets ColQL's own sources, snapshots and tests reach the engine behind a {@link ColTable}. */
public final class TableAccess {
    private static volatile @Nullable Function<ColTable<?>, Table<?>> unwrap;

    private TableAccess() {}

    /** Called as {@link ColTable} is initialized, which is before there is a table to ask about. */
    public static void install(Function<ColTable<?>, Table<?>> accessor) {
        unwrap = accessor;
    }

    @SuppressWarnings("unchecked")
    public static <T> Table<T> of(ColTable<T> table) {
        Arguments.present(table, "table");
        return (Table<T>) Objects.requireNonNull(unwrap).apply(table);
    }
}
