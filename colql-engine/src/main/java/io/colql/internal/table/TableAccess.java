package io.colql.internal.table;

import io.colql.Schema;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;

/** Reaches the engine behind a public table. */
public final class TableAccess {
    private TableAccess() {}

    public static Table<?> of(Object table) {
        return Facades.unwrap(Arguments.present(table, "table"), Table.class);
    }

    /** Returns the columns that a public builder's table would have, with the converters that it has so far. */
    public static Schema schemaOf(Object builder) {
        return Facades.unwrap(builder, TableLayout.class).shape().schema();
    }
}
