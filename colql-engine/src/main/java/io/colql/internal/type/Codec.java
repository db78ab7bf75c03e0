package io.colql.internal.type;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.util.Messages;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/** Moves one column's values in and out of storage, and words its refusals. */
public abstract sealed class Codec permits CellCodec, BytesCodec {
    final ValueType type;
    final @Nullable String table;
    final @Nullable String column;

    Codec(ValueType type, @Nullable String table, @Nullable String column) {
        this.type = type;
        this.table = table;
        this.column = column;
    }

    public final ValueType type() {
        return type;
    }

    public abstract Encoding encoding();

    /** Returns the value that a cell of this column stands for. */
    public abstract Object decode(CellSource data, long cell);

    /** Returns the cell for a value, or refuses the value. */
    public abstract long encode(ColumnEditor editor, Object value);

    /** Returns the value as it would come out of this column, or refuses it. */
    public abstract Object convert(Object value);

    /** Returns the cells that equal a literal. */
    public abstract CellSet equalTo(CellSource data, Object literal);

    /** Reads text as a value of the right kind; whether it fits is checked afterwards. */
    abstract Object parseKind(String text);

    public final Object parse(String text) {
        Object value;
        try {
            value = parseKind(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw mismatch(text);
        }
        return convert(value);
    }

    public final @Nullable Object read(CellSource data, int row) {
        return data.isNull(row) ? null : decode(data, row, data.cell(row));
    }

    /** Returns the value of a row whose cell is known, with its detail. */
    public Object decode(CellSource data, int row, long cell) {
        return decode(data, cell);
    }

    /** Sets what a value has beside its cell, if the encoding has details. */
    public void writeDetail(ColumnEditor editor, int row, Object value) {}

    public final void write(ColumnEditor editor, int row, @Nullable Object value) {
        if (value == null) {
            checkNullable();
            editor.setNull(row);
        } else {
            editor.set(row, encode(editor, value));
            writeDetail(editor, row, value);
        }
    }

    public final void checkNullable() {
        if (!type.isNullable()) {
            throw refusal(ErrorCode.NULL_VALUE, "a value of type " + type + ", which is not nullable", null);
        }
    }

    /** Returns a literal that is not null. */
    public final Object literal(@Nullable Object literal) {
        if (literal == null) {
            throw refusal(ErrorCode.NULL_VALUE, "a value to compare with (to find nulls, use isNull)", null);
        }
        return literal;
    }

    /** Returns the error for an operation that this column's type does not have. */
    public final ColqlException unsupported(String operation, String needs) {
        return failure(ErrorCode.TYPE_MISMATCH, operation + " needs " + needs + ", but the column is " + type);
    }

    public final ColqlException failure(ErrorCode code, String detail) {
        return new ColqlException(code, table, column, detail, null);
    }

    /** Says what kind of value the column takes. */
    abstract String expectedKind();

    final ColqlException mismatch(Object value) {
        return refusal(ErrorCode.TYPE_MISMATCH, expectedKind(), value);
    }

    final ColqlException refusal(ErrorCode code, String expected, @Nullable Object value) {
        return Messages.refusal(code, table, column, expected, value);
    }
}
