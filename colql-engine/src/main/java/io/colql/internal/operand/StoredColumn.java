package io.colql.internal.operand;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.language.Words;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.ValueType;
import io.colql.internal.util.Messages;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of a table's columns. There is one instance for each, so equality is identity. */
public final class StoredColumn implements Operand {
    private final int position;
    private final String name;
    private final ColumnType type;
    private final Codec codec;
    private final String table;
    private final @Nullable Converter converter;
    private @Nullable Words words;

    public StoredColumn(String table, int position, String name, ColumnType type) {
        this(table, position, name, type, null, false);
    }

    /** A column of the table's key refuses null, whatever its type says. */
    public StoredColumn(
            String table, int position, String name, ColumnType type, @Nullable Converter converter, boolean inKey) {
        this.table = table;
        this.position = position;
        this.name = name;
        this.type = type;
        this.converter = converter;
        ValueType values = Operand.valueTypeOf(type);
        this.codec = Codecs.of(inKey ? values.notNull() : values, table, name);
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

    public @Nullable Converter converter() {
        return converter;
    }

    /** Returns how a search cuts it into words, or null for the standard way. */
    public @Nullable Words words() {
        return words;
    }

    /** Sets that, before its table is made. */
    public void useWords(Words own) {
        if (!type.supports(IndexKind.SEARCH)) {
            throw codec.failure(ErrorCode.INVALID_SCHEMA, "only a column of text can have an analyzer");
        }
        this.words = own;
    }

    @Override
    public StoredColumn origin() {
        return this;
    }

    /** Converts a value of the converter's class, and leaves any other to the codec. */
    @Override
    public @Nullable Object toStored(@Nullable Object value) {
        return converter == null || value == null || !converter.javaType().isInstance(value)
                ? value
                : convert(converter, converter.toStored(), value);
    }

    /** Returns a stored value as the record's component has it. */
    public Object toComponent(Object stored) {
        return converter == null ? stored : convert(converter, converter.fromStored(), stored);
    }

    private Object convert(Converter used, Function<Object, ?> function, Object value) {
        RuntimeException failure = null;
        try {
            Object converted = function.apply(value);
            if (converted != null) {
                return converted;
            }
        } catch (RuntimeException thrown) {
            failure = thrown;
        }
        String detail = "the converter of " + used.javaType().getSimpleName()
                + (failure == null
                        ? " gave null"
                        : " threw " + failure.getClass().getSimpleName()) + " for " + Messages.describe(value);
        throw new ColqlException(ErrorCode.TYPE_MISMATCH, table, name, detail, failure);
    }

    /** Sets a value, or null, in an existing row or in the next one; or refuses it. */
    public void write(StoreEditor editor, int row, @Nullable Object value) {
        codec.write(editor.column(position), row, toStored(value));
    }

    /** Sets one value, or null, in existing rows. It is checked even if there are none. */
    public void writeAll(StoreEditor editor, int[] rows, @Nullable Object given) {
        Object value = toStored(given);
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
                codec.writeDetail(column, row, value);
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
