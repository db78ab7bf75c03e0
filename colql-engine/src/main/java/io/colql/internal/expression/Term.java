package io.colql.internal.expression;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;

/** An operand as a caller wrote it, before it meets a table. Terms that are equal bind to equal operands. */
public interface Term {
    /** Returns what results call it. It holds none of the caller's values. */
    String name();

    /** Returns its operand in a table, or refuses a column or a type that does not fit. */
    Operand bind(Shape<?> shape);

    /** Returns it without the name that {@code as} gave it. */
    default Term unnamed() {
        return this;
    }

    /** Returns how many operations it has. */
    default int operations() {
        return 0;
    }

    /** Returns its column, for a use that only a stored one has, such as being written or indexed. */
    default StoredColumn bindStored(Shape<?> shape) {
        if (bind(shape) instanceof StoredColumn column) {
            return column;
        }
        throw new ColqlException(
                ErrorCode.INVALID_COLUMN,
                shape.table(),
                name(),
                "expected a stored column, got a computed value",
                null);
    }

    /** Returns its operand as a key to group by, which may have several values for one row. */
    default Operand bindGroupKey(Shape<?> shape) {
        return bind(shape);
    }

    /** Returns one of its operand's values as the caller who wrote this term expects it. */
    default Object toCaller(Shape<?> shape, Object value) {
        return value;
    }
}
