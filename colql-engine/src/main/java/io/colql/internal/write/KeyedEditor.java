package io.colql.internal.write;

import io.colql.ErrorCode;
import io.colql.internal.execute.Sieve;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.Codec;
import io.colql.internal.util.TupleNumbers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Upserts and deletes rows by their keys, any number of them within one statement, which copies each page that it
 * touches only once. The index learns of the changes only when the statement ends, so they are kept track of here.
 */
public final class KeyedEditor<T> {
    private static final int NO_ROW = -1;

    private final Shape<T> shape;
    private final Store store;
    private final StoreEditor editor;
    private final HashIndex index;
    private final long[] tuple;
    private final IntArrayList deleted = new IntArrayList();

    /** The rows that were written cell by cell, and so have not been through the record's constructor. */
    private final IntArrayList unconstructed = new IntArrayList();

    /** The keys that this statement added or deleted, and by their numbers the row that now holds each. */
    private final TupleNumbers changedKeys;

    private final IntArrayList holders = new IntArrayList();

    public KeyedEditor(Shape<T> shape, Draft draft, HashIndex index) {
        this.shape = shape;
        this.store = draft.version().store();
        this.editor = draft.editor();
        this.index = index;
        this.tuple = new long[index.key().width()];
        this.changedKeys = new TupleNumbers(tuple.length);
        index.handle().uses().increment();
    }

    /** Replaces the row that has the value's key, or else adds one at the end. Returns the row's id. */
    public int upsert(T value) {
        int holder = claim(value);
        if (holder == NO_ROW) {
            return shape.append(editor, value);
        }
        shape.write(editor, holder, value);
        return holder;
    }

    /** Upserts a row given as a value for each column, and returns its id. */
    public int upsertCells(@Nullable Object[] cells) {
        int holder = claimKey(part -> keyValue(part, cells));
        int row = holder == NO_ROW ? editor.nextRow() : holder;
        for (int column = 0; column < cells.length; column++) {
            shape.columns().get(column).write(editor, row, cells[column]);
        }
        if (holder == NO_ROW) {
            editor.endRows(1);
        }
        unconstructed.add(row);
        return row;
    }

    /** Upserts a copy of a row, which has a key, of another store with the same columns. Returns its id. */
    public int upsertCopy(Store source, int sourceRow) {
        int holder = claimKey(part -> {
            StoredColumn column = index.key().column(part);
            return column.codec().read(column.in(source), sourceRow);
        });
        int row = holder == NO_ROW ? editor.nextRow() : holder;
        editor.copyRow(source, sourceRow, row);
        if (holder == NO_ROW) {
            editor.endRows(1);
        }
        return row;
    }

    /** Sets some cells of the row with a key, and returns its id, or -1 if there is none. A new key displaces its holder. */
    public int updateCells(List<?> key, @Nullable Object[] cells, BitSet given) {
        IntFunction<@Nullable Object> oldKey = part -> index.key().column(part).toStored(key.get(part));
        int row = encode(oldKey) ? holder() : NO_ROW;
        if (row == NO_ROW) {
            return NO_ROW;
        }
        setHolder(NO_ROW);
        if (encode(
                part -> given.get(index.key().column(part).position()) ? keyValue(part, cells) : oldKey.apply(part))) {
            int displaced = holder();
            if (displaced != NO_ROW) {
                deleted.add(displaced);
            }
            setHolder(row);
        }
        for (int column = given.nextSetBit(0); column >= 0; column = given.nextSetBit(column + 1)) {
            shape.columns().get(column).write(editor, row, cells[column]);
        }
        unconstructed.add(row);
        return row;
    }

    /** A row without a key could never be changed or deleted by one. */
    private Object keyValue(int part, @Nullable Object[] cells) {
        StoredColumn column = index.key().column(part);
        Object value = column.toStored(cells[column.position()]);
        if (value == null) {
            throw column.codec().failure(ErrorCode.NULL_VALUE, "a key cannot be null");
        }
        return value;
    }

    /** Writes the statement's only row, merged with the holder of its key if there is one, and returns its id. */
    int merge(T value, BinaryOperator<T> merge) {
        int holder = claim(value);
        if (holder == NO_ROW) {
            return shape.append(editor, value);
        }
        shape.write(editor, holder, merge.apply(shape.read(store, holder), value));
        return holder;
    }

    /** Deletes the row whose key has these values, if there is one. It is gone once {@link #finish} is called. */
    public void delete(List<?> key) {
        int holder = encode(part -> index.key().column(part).toStored(key.get(part))) ? holder() : NO_ROW;
        if (holder != NO_ROW) {
            deleted.add(holder);
            setHolder(NO_ROW);
        }
    }

    /** Passes what was written cell by cell through the record's constructor, and applies the deletes. */
    public void finish() {
        finish(null, IntList.of());
    }

    /** Finishes, and also deletes those of some written rows that a sieve does not keep. */
    public void finish(@Nullable Sieve sieve, IntList written) {
        if (!unconstructed.isEmpty()) {
            construct(
                    shape,
                    index.key().columns(),
                    editor,
                    IntStream.of(RowIds.distinct(unconstructed, editor.nextRow())));
        }
        if (sieve != null && !written.isEmpty()) {
            IntPredicate kept = sieve.keptRowsOf(editor.toStore());
            written.intStream().filter(kept.negate()).forEach(deleted::add);
        }
        editor.delete(RowIds.distinct(deleted, editor.nextRow()));
    }

    /** Returns the rows that it has deleted. */
    public IntList deletedRows() {
        return deleted;
    }

    /**
     * Passes rows through the record's constructor, if it has one that may refuse or adjust them. It must not adjust a
     * key, since later changes would look for the row under the old one.
     *
     * @return whether there was such a constructor
     */
    public static <T> boolean construct(Shape<T> shape, List<StoredColumn> key, StoreEditor editor, IntStream rows) {
        BitSet all = new BitSet();
        all.set(0, shape.columns().size());
        if (!shape.construct(editor, IntStream.empty(), all)) {
            return false;
        }
        Store written = editor.toStore();
        rows.forEach(row -> {
            T value = shape.read(written, row);
            StoredColumn changed = firstAdjusted(shape, key, written, row, value);
            if (changed != null) {
                throw changed.codec().failure(ErrorCode.SCHEMA_MISMATCH, "the record's constructor changes the key");
            }
            shape.write(editor, row, value);
        });
        return true;
    }

    /** Returns the first of some columns in which a value that was read from a row differs from what the row holds. */
    public static <T> @Nullable StoredColumn firstAdjusted(
            Shape<T> shape, List<StoredColumn> columns, Store store, int row, T value) {
        for (StoredColumn column : columns) {
            Object part = shape.valueOf(value, column);
            Codec codec = column.codec();
            if (!Objects.equals(part == null ? null : codec.convert(part), codec.read(column.in(store), row))) {
                return column;
            }
        }
        return null;
    }

    /** Returns the row that holds the value's key; or none, and then the next row is noted as its holder. */
    private int claim(T value) {
        return claimKey(part -> shape.valueOf(value, index.key().column(part)));
    }

    private int claimKey(IntFunction<@Nullable Object> key) {
        if (!encode(key)) {
            return NO_ROW;
        }
        int holder = holder();
        if (holder == NO_ROW) {
            setHolder(editor.nextRow());
        }
        return holder;
    }

    /** Sets the tuple to a key, or returns false if that has a null, and so is nobody's. */
    private boolean encode(IntFunction<@Nullable Object> values) {
        for (int part = 0; part < tuple.length; part++) {
            Object value = values.apply(part);
            if (value == null) {
                return false;
            }
            StoredColumn column = index.key().column(part);
            tuple[part] = column.in(store).keyOf(column.codec().encode(editor.column(column.position()), value));
        }
        return true;
    }

    private int holder() {
        int number = changedKeys.find(tuple);
        return number < 0 ? index.find(store, tuple) : holders.getInt(number);
    }

    private void setHolder(int row) {
        int number = changedKeys.add(tuple);
        if (number == holders.size()) {
            holders.add(row);
        } else {
            holders.set(number, row);
        }
    }
}
