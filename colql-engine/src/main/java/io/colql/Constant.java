package io.colql;

import io.colql.internal.compute.Operation;
import io.colql.internal.expression.Term;

/**
 * A whole number for every row, from {@link Columns#value(long)}. A sum, difference or product with a column keeps that
 * column's kind of number.
 */
public final class Constant extends ColumnRef<Object, Long> {
    Constant(Term term) {
        super(term);
    }

    /** Adds a column. */
    public <T, S extends Number> NumberColumn<T, S, S> plus(NumberColumn<T, ?, S> column) {
        return new NumberColumn<>(with(Operation.PLUS, column));
    }

    /** Adds a column. */
    public NamedColumn plus(NamedColumn column) {
        return new NamedColumn(with(Operation.PLUS, column));
    }

    /** Subtracts a column. */
    public <T, S extends Number> NumberColumn<T, S, S> minus(NumberColumn<T, ?, S> column) {
        return new NumberColumn<>(with(Operation.MINUS, column));
    }

    /** Subtracts a column. */
    public NamedColumn minus(NamedColumn column) {
        return new NamedColumn(with(Operation.MINUS, column));
    }

    /** Multiplies by a column. */
    public <T, S extends Number> NumberColumn<T, S, S> times(NumberColumn<T, ?, S> column) {
        return new NumberColumn<>(with(Operation.TIMES, column));
    }

    /** Multiplies by a column. */
    public NamedColumn times(NamedColumn column) {
        return new NamedColumn(with(Operation.TIMES, column));
    }

    /** Divides by a column, which gives a double, or null for a divisor of zero. */
    public <T> NumberColumn<T, Double, Double> dividedBy(NumberColumn<T, ?, ?> column) {
        return new NumberColumn<>(with(Operation.DIVIDED_BY, column));
    }

    /** Divides by a column. */
    public NamedColumn dividedBy(NamedColumn column) {
        return new NamedColumn(with(Operation.DIVIDED_BY, column));
    }
}
