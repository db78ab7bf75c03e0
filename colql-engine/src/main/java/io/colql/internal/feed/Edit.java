package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.Store;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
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

    /**
     * A change that could not be read.
     *
     * @param cells those of its row that could, which are the {@code given} ones; empty if there are none
     */
    record Unreadable(Exception cause, @Nullable Object[] cells, BitSet given) implements Edit {
        public Unreadable(Exception cause) {
            this(cause, new Object[0], new BitSet());
        }
    }

    default boolean inserts() {
        return this instanceof Insert;
    }

    /** Returns the edit that a function reads, or its refusal. */
    static Edit read(Supplier<Edit> reading) {
        try {
            return reading.get();
        } catch (ColqlException refusal) {
            return new Unreadable(unlessBreak(refusal));
        }
    }

    /** Returns the insert or upsert of a row that is read cell by cell, or its refusal. */
    static Edit readRow(int width, IntFunction<@Nullable Object> reading, boolean inserts) {
        @Nullable Object[] cells = new Object[width];
        Unreadable refusal = null;
        for (int column = 0; column < width; column++) {
            try {
                cells[column] = reading.apply(column);
            } catch (ColqlException cause) {
                if (refusal == null) {
                    refusal = new Unreadable(unlessBreak(cause), cells, new BitSet());
                    refusal.given().set(0, width);
                }
                refusal.given().clear(column);
            }
        }
        return refusal != null ? refusal : inserts ? new Insert(cells) : new Upsert(cells);
    }

    /** Returns a failure that is the fault of a change, and throws one that is a break of the connection. */
    static RuntimeException unlessBreak(RuntimeException failure) {
        if (failure instanceof ColqlException coded && coded.code() == ErrorCode.IO_ERROR) {
            throw failure;
        }
        return failure;
    }
}
