package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.Codec;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One of a table's columns. There is one instance for each, so equality is identity. */
public final class StoredColumn implements Operand {
    private final int position;
    private final String name;
    private final ColumnType type;
    private final Codec codec;

    public StoredColumn(String table, int position, String name, ColumnType type) {
        this.position = position;
        this.name = name;
        this.type = type;
        this.codec = Operand.codecOf(type, table, name);
    }

    /** Returns its place among a store's columns. */
    public int position() {
        return position;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public Codec codec() {
        return codec;
    }

    public ColumnData in(Store store) {
        return store.column(position);
    }

    /** Sets a value, or null, in an existing row or in the next one; or refuses it. */
    public void write(StoreEditor editor, int row, @Nullable Object value) {
        codec.write(editor.column(position), row, value);
    }

    /** Sets one value, or null, in existing rows. It is checked even if there are none. */
    public void writeAll(StoreEditor editor, int[] rows, @Nullable Object value) {
        ColumnEditor column = editor.column(position);
        if (value == null) {
            codec.checkNullable();
            for (int row : rows) {
                column.setNull(row);
            }
        } else if (rows.length == 0) {
            codec.convert(value);
        } else {
            long cell = codec.encode(column, value);
            for (int row : rows) {
                column.set(row, cell);
            }
        }
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return in(evaluator.store());
    }

    @Override
    public void addColumns(BitSet columns) {
        columns.set(position);
    }

    /** Not the identity hash, which a model checker replaces in mid-run. */
    @Override
    public int hashCode() {
        return position;
    }

    @Override
    public String toString() {
        return name;
    }
}
