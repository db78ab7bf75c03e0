package io.colql;

import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.row.ColumnName;
import org.jspecify.annotations.Nullable;

/**
 * Names a column: a typed {@link Column} or a {@link NamedColumn}. Two references to one column are equal.
 *
 * @param <T> the rows that have this column
 * @param <V> its values
 */
public abstract sealed class ColumnRef<T, V> permits Column, NamedColumn {
    final ColumnName id;

    ColumnRef(ColumnName id) {
        this.id = id;
    }

    /** Returns the column's name. */
    public final String name() {
        return id.name();
    }

    final <R> Condition<R> test(Operator operator, Object... operands) {
        return new Condition<>(Expression.compare(id, operator, operands));
    }

    final <R> Condition<R> testAll(Operator operator, Iterable<?> operands) {
        return new Condition<>(Expression.compare(id, operator, operands));
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ColumnRef<?, ?> that && id.equals(that.id);
    }

    @Override
    public final int hashCode() {
        return id.hashCode();
    }

    @Override
    public final String toString() {
        return id.name();
    }
}
