package io.colql.internal.expression;

import io.colql.internal.row.ColumnName;
import org.jspecify.annotations.Nullable;

/** One key of an order: a column, or an aggregate if there is one. */
public record SortTerm(
        @Nullable ColumnName column, @Nullable AggregateTerm aggregate, boolean descending, boolean nullsFirst) {
    public SortTerm withNullsFirst() {
        return new SortTerm(column, aggregate, descending, true);
    }

    @Override
    public String toString() {
        return (aggregate == null ? column : aggregate)
                + (descending ? " desc" : " asc")
                + (nullsFirst ? " nulls first" : "");
    }
}
