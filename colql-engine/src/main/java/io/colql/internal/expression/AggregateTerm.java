package io.colql.internal.expression;

import io.colql.internal.row.ColumnName;
import org.jspecify.annotations.Nullable;

/** An aggregate of a column or, for a count, of none. */
public record AggregateTerm(
        AggregateFunction function, @Nullable ColumnName column) {
    @Override
    public String toString() {
        return function.label() + "(" + (column == null ? "" : column) + ")";
    }
}
