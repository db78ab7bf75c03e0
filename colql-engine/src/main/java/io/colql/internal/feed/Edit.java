package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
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

    /** Returns the edit that a function reads, or its refusal. An {@code IO_ERROR} is no fault of the change, and is thrown. */
    static Edit read(Supplier<Edit> reading) {
        try {
            return reading.get();
        } catch (ColqlException refusal) {
            if (refusal.code() == ErrorCode.IO_ERROR) {
                throw refusal;
            }
            return new Unreadable(refusal);
        }
    }
}
