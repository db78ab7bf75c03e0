package io.colql.internal.feed;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change that a feed has read. Cells are in the order of the table's columns. */
@SuppressWarnings("ArrayRecordComponent") // An edit takes over its array, and is never compared.
public sealed interface Edit {
    /** A record with its cells, which only tell how much heap it holds. */
    record UpsertRecord(Record row, @Nullable Object[] cells) implements Edit {}

    record Upsert(@Nullable Object[] cells) implements Edit {}

    /**
     * Sets the given cells of an existing row.
     *
     * @param reloadIfAbsent whether a reload would bring the other cells, should the table lack the row
     */
    record Update(List<?> key, @Nullable Object[] cells, BitSet given, boolean reloadIfAbsent) implements Edit {}

    record Delete(List<?> key) implements Edit {}

    record Unreadable(Exception cause) implements Edit {}
}
