package io.colql;

import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import org.jspecify.annotations.Nullable;

/**
 * Names a column: a typed {@link Column} or a {@link NamedColumn}. Two references to one column are equal.
 *
 * @param <T> the rows that have this column
 * @param <V> its values
 */
public abstract sealed class ColumnRef<T, V> permits Column, NamedColumn {
    final Term term;

    ColumnRef(Term term) {
        this.term = term;
    }

    /** Returns the column's name. */
    public final String name() {
        return term.name();
    }

    /** Returns a column by a name that is checked only when it meets a table, inside that operation's guard. */
    static NamedColumn named(String name) {
        return new NamedColumn(new ColumnName(name, null));
    }

    static Term termOf(ColumnRef<?, ?> column) {
        return Arguments.present(column, "column").term;
    }

    final <R> Condition<R> test(Operator operator, Object... literals) {
        return new Condition<>(Expression.compare(term, operator, literals));
    }

    final <R> Condition<R> testAll(Operator operator, Iterable<?> literals) {
        return new Condition<>(Expression.compare(term, operator, literals));
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ColumnRef<?, ?> that && term.equals(that.term);
    }

    @Override
    public final int hashCode() {
        return term.hashCode();
    }

    @Override
    public final String toString() {
        return term.name();
    }
}
