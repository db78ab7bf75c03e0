package io.colql.internal.load;

import io.colql.internal.table.RowSink;
import io.colql.internal.table.Table;

/** Runs a source into a table. Whatever is thrown inside the table's write undoes it. */
public final class Load {
    private Load() {}

    public static long append(RowSource source, Table<?> table, LoadSettings settings) {
        return table.append(sink -> fill(source, table, settings, sink));
    }

    public static long replace(RowSource source, Table<?> table, LoadSettings settings) {
        return table.replace(sink -> fill(source, table, settings, sink));
    }

    private static void fill(RowSource source, Table<?> table, LoadSettings settings, RowSink sink) {
        Progress progress = new Progress(source.name(), settings.progress());
        source.read(table.shape().table(), table.shape().schema(), sink, progress);
        progress.report();
        TooFewRowsException.check(table.shape().table(), source.name(), progress.rows(), settings.minRows());
    }
}
