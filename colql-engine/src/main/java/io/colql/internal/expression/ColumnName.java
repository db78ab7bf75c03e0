package io.colql.internal.expression;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a caller named it.
 *
 * @param owner the record whose accessor named it, or null if a string did
 */
public record ColumnName(String name, @Nullable Class<?> owner) implements Term {
    public static ColumnName of(String name) {
        return new ColumnName(Arguments.present(name, "column name"), null);
    }

    @Override
    public StoredColumn bind(Shape<?> shape) {
        checkOwner(shape);
        return shape.column(name);
    }

    /** Returns the columns of the embedded record that it names, or else its one column. */
    public List<StoredColumn> bindAll(Shape<?> shape) {
        checkOwner(shape);
        return shape.columnsUnder(name);
    }

    /** An accessor promises its component's class, where a name gives the stored value. */
    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return owner == null ? value : bind(shape).toComponent(value);
    }

    /** Returns the column of a component of the record that this one names. */
    public ColumnName then(ColumnName inner) {
        return new ColumnName(name + "." + inner.name, owner);
    }

    private void checkOwner(Shape<?> shape) {
        if (owner != null && owner != shape.rowType()) {
            String detail = "expected a column of " + shape.rowType().getName() + ", got one of " + owner.getName();
            throw new ColqlException(ErrorCode.INVALID_COLUMN, shape.table(), name, detail, null);
        }
    }

    /** Names are equal whoever gave them, so that an aggregate asked for by type can be read back by name. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnName that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
