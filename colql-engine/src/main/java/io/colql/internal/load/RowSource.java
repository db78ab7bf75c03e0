package io.colql.internal.load;

import io.colql.Schema;
import io.colql.internal.table.RowSink;

/** One use of a source, on one thread. It may keep what {@link #infer()} learns for the {@link #read} that follows. */
public interface RowSource {
    /** Returns what errors call this source. */
    String name();

    /** Returns the name for a table made from it. */
    String tableName();

    /** Returns columns that hold its rows. */
    Schema infer();

    /** Passes every row to the sink of the named table, and counts each in {@code progress}. */
    void read(String table, Schema schema, RowSink sink, Progress progress);
}
