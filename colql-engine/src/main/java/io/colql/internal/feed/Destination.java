package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.execute.Sieve;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.table.Table;
import io.colql.internal.version.Version;
import io.colql.internal.write.KeyedEditor;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table that edits go to: the followed one, or the rows of its reload.
 *
 * @param sieve null if it keeps every row
 */
record Destination<T>(
        Table<T> table, List<StoredColumn> key, @Nullable Sieve sieve) {
    Shape<T> shape() {
        return table.shape();
    }

    HashIndex keyIndexIn(Version version) {
        HashIndex index = version.unique(key);
        if (index == null) {
            throw new FeedException(
                    ErrorCode.UNIQUE_INDEX_REQUIRED,
                    shape().table(),
                    "the unique index on " + key + " was dropped",
                    null,
                    null);
        }
        return index;
    }

    /** Returns whether an edit holds a whole row that has yet to be put in a store. */
    static boolean hasRow(Edit edit) {
        return edit instanceof Edit.Upsert || edit instanceof Edit.Insert || edit instanceof Edit.UpsertRecord;
    }

    /** Adds the row of an edit that {@linkplain #hasRow has one} to a store, without passing it through the constructor. */
    void append(Edit edit, StoreEditor editor) {
        if (edit instanceof Edit.UpsertRecord upsert) {
            shape().append(editor, shape().rowType().cast(upsert.row()));
            return;
        }
        @Nullable Object[] cells = cellsOf(edit);
        for (int column = 0; column < cells.length; column++) {
            shape().columns().get(column).write(editor, editor.nextRow(), cells[column]);
        }
        editor.endRows(1);
    }

    /**
     * Returns those of a batch's first edits that the table would refuse whatever rows it had, each with the cause. One
     * whose row the table would not keep anyway is no fault, and becomes a delete.
     */
    NavigableMap<Integer, Exception> unfitEdits(Batch batch, int end) {
        NavigableMap<Integer, Exception> unfit = new TreeMap<>();
        for (int i = 0; i < end; i++) {
            Exception cause = faultOf(batch.edit(i));
            Edit instead = cause == null ? null : deleteIfNotKept(batch.edit(i));
            if (instead != null) {
                batch.replace(i, instead);
            } else if (cause != null) {
                unfit.put(i, cause);
            }
        }
        return unfit;
    }

    private @Nullable Edit deleteIfNotKept(Edit edit) {
        BitSet fit = new BitSet();
        @Nullable Object[] cells;
        if (sieve == null || edit instanceof Edit.UpsertRecord) {
            return null;
        } else if (edit instanceof Edit.Unreadable unreadable) {
            cells = unreadable.cells();
            fit.or(unreadable.given());
        } else if (edit instanceof Edit.Update update) {
            cells = update.cells();
            fit.or(update.given());
        } else {
            cells = cellsOf(edit);
            fit.set(0, cells.length);
        }
        for (int column : fit.stream().toArray()) {
            try {
                shape().columns().get(column).write(shape().newStore(), 0, cells[column]);
            } catch (ColqlException unfit) {
                fit.clear(column);
            }
        }
        if (fit.isEmpty() || !sieve.rejects(cells, fit)) {
            return null;
        }
        // No row has a null in its key, and none has a key that does not fit.
        return new Edit.Delete(
                edit instanceof Edit.Update update
                        ? update.key()
                        : key.stream()
                                .map(column -> fit.get(column.position()) ? cells[column.position()] : null)
                                .toList());
    }

    private static @Nullable Object[] cellsOf(Edit edit) {
        return edit instanceof Edit.Upsert upsert ? upsert.cells() : ((Edit.Insert) edit).cells();
    }

    private @Nullable Exception faultOf(Edit edit) {
        if (edit instanceof Edit.Unreadable unreadable) {
            return unreadable.cause();
        }
        try {
            StoreEditor scratch = shape().newStore();
            if (hasRow(edit)) {
                append(edit, scratch);
                KeyedEditor.construct(shape(), key, scratch, IntStream.of(0));
            } else if (edit instanceof Edit.Update update) {
                update.given().stream()
                        .forEach(column -> shape().columns().get(column).write(scratch, 0, update.cells()[column]));
            }
            return null;
        } catch (RuntimeException refusal) {
            return refusal;
        }
    }
}
