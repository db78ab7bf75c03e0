package io.colql.internal.snapshot;

import io.colql.ColumnType;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.operand.UnknownValues;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.PoolEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Messages;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts a saved column's blocks into a table's column, whose type may have gained nulls or have other dictionary values. */
final class ColumnTarget {
    private final String name;
    private final ColumnType saved;
    private final ColumnType wanted;
    private final Codec codec;
    private final ColumnEditor editor;
    /** The table's cell for each saved dictionary value, or null if cells mean the same in both. */
    private final long @Nullable [] recode;

    /** The table's cell for each saved collection, if their elements may have become unknown values. */
    private final @Nullable IntArrayList collections;

    private int rows;

    /** Fails with {@code SCHEMA_MISMATCH} unless the table's type takes every value of the saved one. */
    ColumnTarget(Shape<?> shape, StoreEditor store, String name, ColumnType saved) {
        StoredColumn column = shape.column(name);
        String obstacle = obstacle(saved, column.type());
        if (obstacle != null) {
            throw SnapshotReader.mismatch(shape, name, obstacle, null);
        }
        this.name = name;
        this.saved = saved;
        this.codec = column.codec();
        this.editor = store.column(column.position());
        this.wanted = column.type();
        this.recode = recode();
        this.collections = saved.elementType() != null && UnknownValues.of(wanted) != null ? new IntArrayList() : null;
    }

    private static @Nullable String obstacle(ColumnType saved, ColumnType wanted) {
        if (saved.kind() != wanted.kind() || saved.scale() != wanted.scale()) {
            return "expected type " + shown(wanted) + ", but the snapshot has " + shown(saved);
        }
        ColumnType savedElement = saved.elementType();
        ColumnType wantedElement = wanted.elementType();
        String inElements =
                savedElement == null || wantedElement == null ? null : obstacle(savedElement, wantedElement);
        if (inElements != null) {
            return "in its elements: " + inElements;
        }
        if (saved.isNullable() && !wanted.isNullable()) {
            return "is not nullable, but the snapshot's column is";
        }
        Set<String> known = new HashSet<>(wanted.values());
        List<String> lost =
                saved.values().stream().filter(value -> !known.contains(value)).toList();
        return lost.isEmpty() || UnknownValues.of(wanted) != null
                ? null
                : "lacks values that the snapshot's dictionary has: " + Messages.list(lost);
    }

    private static String shown(ColumnType type) {
        return Messages.list(List.of(type.toString()));
    }

    private long @Nullable [] recode() {
        long[] cells = saved.values().stream()
                .mapToLong(value -> ((CellCodec) codec).encode(known(value)))
                .toArray();
        return IntStream.range(0, cells.length).allMatch(code -> cells[code] == code) ? null : cells;
    }

    private Object known(Object value) {
        return Objects.requireNonNull(UnknownValues.replace(wanted, value));
    }

    /** Adds the saved value with this number, which has been checked. Returns false if it repeats an earlier one. */
    boolean addValue(int number, BytesCodec savedCodec, byte[] bytes, int length) {
        if (collections == null) {
            return pool().intern(bytes, 0, length) == number;
        }
        // Sets that differ only in unknown values become one, so a repeat does no harm here.
        byte[] known = ((BytesCodec) codec).toBytes(known(savedCodec.fromBytes(bytes, 0, length)));
        collections.add(pool().intern(known, 0, known.length));
        return true;
    }

    String name() {
        return name;
    }

    ColumnType savedType() {
        return saved;
    }

    PoolEditor pool() {
        return editor.pool();
    }

    /** Appends a block that has been checked, and may take over its arrays. */
    void add(Page block, int count) {
        if (block.nulls() != null && !Masks.isEmpty(block.nulls())) {
            codec.checkNullable(); // A key's column refuses null, whatever its type says.
        }
        if (recode == null && collections == null && Layout.PAGE_ROWS == Block.ROWS) {
            editor.adoptPage(block, count);
        } else {
            for (int offset = 0; offset < count; offset++) {
                if (block.isNull(offset)) {
                    editor.setNull(rows + offset);
                } else {
                    editor.set(rows + offset, cellFor(block.cell(offset)));
                }
            }
        }
        rows += count;
    }

    private long cellFor(long savedCell) {
        if (collections != null) {
            return collections.getInt((int) savedCell);
        }
        return recode == null ? savedCell : recode[(int) savedCell];
    }

    /** Sets the details of rows that were added, from a block that has been checked. */
    void addDetails(Page block, int firstRow, int count) {
        for (int offset = 0; offset < count; offset++) {
            editor.setDetail(firstRow + offset, block.isNull(offset) ? 0 : block.cell(offset));
        }
    }
}
