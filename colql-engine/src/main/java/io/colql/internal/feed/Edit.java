package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.Store;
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

    /** A row whose key no other row of the source has. If the table has it, two of the source's keys load as one. */
    record Insert(@Nullable Object[] cells) implements Edit {}

    /** Upserts, or inserts, a row that is already in a store with the table's columns. */
    record Copy(Store store, int row, boolean inserts) implements Edit {}

    /**
     * Sets the given cells of an existing row.
     *
     * @param ifAbsent gives the edit to make instead if the table lacks the row; null if that is a fault
     */
    record Update(
            List<?> key,
            @Nullable Object[] cells,
            BitSet given,
            @Nullable Supplier<Edit> ifAbsent) implements Edit {}

    record Delete(List<?> key) implements Edit {}

    record Unreadable(Exception cause) implements Edit {}

    default boolean inserts() {
        return this instanceof Insert;
    }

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
