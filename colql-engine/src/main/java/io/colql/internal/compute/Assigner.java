package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.time.OffsetDateTime;

/** Writes an operand's values to a column. */
public final class Assigner {
    private Assigner() {}

    /** Sets a column in some rows. A value of another kind is refused even if there are none. */
    public static void assign(StoredColumn column, Operand value, Evaluator evaluator, StoreEditor store, int[] rows) {
        ColumnType to = column.type();
        ColumnType from = value.type();
        boolean sameType = from.nullable().equals(to.nullable());
        if (!sameType && !Ordering.areComparable(from, to)) {
            String detail =
                    "expected a value of its own kind to set " + to + " to, but " + value.name() + " is " + from;
            throw column.codec().failure(ErrorCode.TYPE_MISMATCH, detail);
        }
        Codec codec = column.codec();
        CellSource source = evaluator.cellsOf(value);
        boolean sameCells = sameType
                || (Numbers.isNumber(to)
                        && Numbers.resultOf(to).equals(Numbers.resultOf(from))
                        && !Numbers.isFloating(to));
        CellCodec direct =
                sameCells && codec instanceof CellCodec cells && codec.encoding() != Encoding.DETAILED ? cells : null;
        ColumnEditor editor = store.column(column.position());
        Frame frame = new Frame();
        for (int first = 0; first < rows.length; first += Layout.PAGE_ROWS) {
            frame.selectRows(rows, first, Math.min(rows.length, first + Layout.PAGE_ROWS));
            frame.check(source);
            CellVector values = frame.read(source);
            for (int i = 0; i < frame.size(); i++) {
                int row = rows[first + i];
                long cell = values.cells()[i];
                if (values.isNull(i)) {
                    codec.write(editor, row, null);
                } else if (direct != null && direct.isValid(cell)) {
                    editor.set(row, cell);
                } else {
                    codec.write(editor, row, convert(value.codec().decode(source, row, cell), to));
                }
            }
        }
    }

    /** Text and instants each have several classes, of which a column may take only its own. */
    private static Object convert(Object value, ColumnType to) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        return value instanceof OffsetDateTime time && to.kind() == ColumnType.Kind.TIMESTAMP
                ? time.toInstant()
                : value;
    }
}
