package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.table.RowSink;
import io.colql.internal.util.Messages;
import java.time.ZoneId;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves one of a file's columns into one of a table's, a cell at a time. */
abstract class CellLoader {
    /**
     * What the loaders of one pass share.
     *
     * @param hasNumbers whether some column is numeric, so that quoting a whole row is a habit and means nothing
     */
    record Context(
            Cells cells,
            RowSink sink,
            CsvSettings settings,
            @Nullable ZoneId zone,
            Supplier<Survey> survey,
            NumberScanner number,
            boolean hasNumbers) {}

    final Context context;
    final Cells cells;
    final RowSink sink;
    final int cell;
    final int column;
    private final NullValues nullValues;
    private final boolean takesAnyInteger;

    CellLoader(Context context, int cell, int column) {
        this(context, cell, column, false);
    }

    CellLoader(Context context, int cell, int column, boolean numeric) {
        this.context = context;
        this.cells = context.cells();
        this.sink = context.sink();
        this.cell = cell;
        this.column = column;
        this.nullValues = new NullValues(context.settings().nullValues());
        this.takesAnyInteger = numeric && !nullValues.includesInteger();
    }

    static CellLoader of(Context context, int cell, int column, ColumnType type) {
        return switch (type.kind()) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL ->
                new NumberLoader(context, cell, column, type.kind());
            case DATE, DATETIME, TIMESTAMP -> new TimeLoader(context, cell, column, type.kind());
            case STRING, DICTIONARY -> new TextLoader(context, cell, column, type);
            case BOOLEAN -> new BooleanLoader(context, cell, column);
            case UUID -> new UuidLoader(context, cell, column);
        };
    }

    /** Loads the current row's cell. */
    final void load() {
        if (takesAnyInteger && cells.integer(cell) != PlainIntegers.NONE) {
            sink.setLong(column, cells.integer(cell));
        } else if (nullValues.match(cells, cell) && !keepsAsText()) {
            sink.set(column, null);
        } else {
            loadValue(cells.chars(), cells.start(cell), cells.end(cell));
        }
    }

    /** Returns whether the current cell, which looks like null, is a value all the same. */
    boolean keepsAsText() {
        return false;
    }

    abstract void loadValue(char[] chars, int from, int to);

    final ColqlException mismatch(String expected) {
        return new ColqlException(
                ErrorCode.TYPE_MISMATCH,
                "expected " + expected + ", got " + Messages.describe(cells.text(cell))
                        + "; if it stands for null, add it to nullValues");
    }

    /** Refuses a cell that would be right under the other convention. */
    final ColqlException inconsistent(String convention, String setting) {
        return new ColqlException(
                ErrorCode.INVALID_SOURCE,
                Messages.describe(cells.text(cell)) + " does not have " + convention + ", which " + setting
                        + " or the other cells call for");
    }

    private static final class BooleanLoader extends CellLoader {
        BooleanLoader(Context context, int cell, int column) {
            super(context, cell, column);
        }

        @Override
        void loadValue(char[] chars, int from, int to) {
            int word = Words.booleanWord(chars, from, to);
            if (word == Words.NOT_BOOLEAN) {
                throw mismatch("a boolean such as true, no, Y or 0");
            }
            sink.set(column, word % 2 == 1);
        }
    }

    private static final class UuidLoader extends CellLoader {
        UuidLoader(Context context, int cell, int column) {
            super(context, cell, column);
        }

        @Override
        void loadValue(char[] chars, int from, int to) {
            if (!Words.isUuid(chars, from, to)) {
                throw mismatch("a UUID of 36 characters");
            }
            sink.set(column, UUID.fromString(cells.text(cell)));
        }
    }
}
