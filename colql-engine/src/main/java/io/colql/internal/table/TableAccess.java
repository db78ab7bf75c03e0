package io.colql.internal.table;

import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;

/** Reaches the engine behind a public table. */
public final class TableAccess {
    private TableAccess() {}

    public static Table<?> of(Object table) {
        return Facades.unwrap(Arguments.present(table, "table"), Table.class);
    }
}
