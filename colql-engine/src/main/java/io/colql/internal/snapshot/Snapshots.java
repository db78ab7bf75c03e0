package io.colql.internal.snapshot;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.internal.table.Table;
import java.io.InputStream;
import java.io.OutputStream;

/** Writes and reads snapshots. No format is implemented yet. */
@SuppressWarnings("DoNotCallSuggester")
public final class Snapshots {
    private Snapshots() {}

    public static ColTable<Row> read(InputStream in) {
        throw new UnsupportedOperationException();
    }

    public static void write(Table<?> table, OutputStream out) {
        throw new UnsupportedOperationException();
    }

    public static void restore(Table<?> table, InputStream in) {
        throw new UnsupportedOperationException();
    }
}
