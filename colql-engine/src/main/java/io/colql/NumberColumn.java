package io.colql;

import io.colql.internal.compute.Operation;
import io.colql.internal.compute.Sign;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.RoundTerm;
import io.colql.internal.expression.Term;
import org.jspecify.annotations.Nullable;

/**
 * A numeric column. It compares with any {@code Number}, even one that it could not hold: on whole numbers, {@code
 * lt(1.5)} matches 1 and {@code eq(1.5)} nothing.
 *
 * <p>Arithmetic gives a {@code Double} if either side is floating, or else a {@code BigDecimal} if either is a decimal,
 * or else a {@code Long}. Null gives null. A result that does not fit is {@code OVERFLOW}, in a row that the query
 * needs.
 *
 * @param <T> the record
 * @param <V> the component's type, boxed
 * @param <S> the type of its sum: {@code Long}, {@code Double} or {@code BigDecimal}
 */
public final class NumberColumn<T, V, S extends Number> extends Column<T, V> {
    NumberColumn(Term term) {
        super(term);
    }

    /** Matches cells equal to the value. */
    public Condition<T> eq(Number value) {
        return test(Operator.EQ, value);
    }

    /** Matches cells that differ from the value. */
    public Condition<T> ne(Number value) {
        return test(Operator.NE, value);
    }

    /** Matches cells above the value. */
    public Condition<T> gt(Number value) {
        return test(Operator.GT, value);
    }

    /** Matches cells at or above the value. */
    public Condition<T> gte(Number value) {
        return test(Operator.GTE, value);
    }

    /** Matches cells below the value. */
    public Condition<T> lt(Number value) {
        return test(Operator.LT, value);
    }

    /** Matches cells at or below the value. */
    public Condition<T> lte(Number value) {
        return test(Operator.LTE, value);
    }

    /** Matches cells from {@code low} to {@code high}, both included. */
    public Condition<T> between(Number low, Number high) {
        return test(Operator.BETWEEN, low, high);
    }

    /** Matches cells equal to one of the values; none if there are no values. */
    public Condition<T> in(Iterable<? extends Number> values) {
        return testAll(Operator.IN, values);
    }

    /** Matches cells equal to none of the values; every row, null or not, if there are no values. */
    public Condition<T> notIn(Iterable<? extends Number> values) {
        return testAll(Operator.NOT_IN, values);
    }

    @Override
    public NumberColumn<T, V, S> as(String name) {
        return new NumberColumn<>(NamedTerm.of(name, term));
    }

    /** Adds a column of the same kind of number. */
    public <U extends T> NumberColumn<U, S, S> plus(NumberColumn<? super U, ?, S> other) {
        return new NumberColumn<>(with(Operation.PLUS, other));
    }

    /** Adds a column of any kind of number. */
    public <U extends T> NumberColumn<U, Number, Number> plus(ColumnRef<? super U, ?> other) {
        return new NumberColumn<>(with(Operation.PLUS, other));
    }

    /** Adds a whole number. */
    public NumberColumn<T, S, S> plus(long number) {
        return new NumberColumn<>(with(Operation.PLUS, number));
    }

    /** Adds a double, which gives a double. */
    public NumberColumn<T, Double, Double> plus(double number) {
        return new NumberColumn<>(with(Operation.PLUS, number));
    }

    /** Adds any number, such as a {@code BigDecimal}. */
    public NumberColumn<T, Number, Number> plus(Number number) {
        return new NumberColumn<>(with(Operation.PLUS, number));
    }

    /** Subtracts a column of the same kind of number. */
    public <U extends T> NumberColumn<U, S, S> minus(NumberColumn<? super U, ?, S> other) {
        return new NumberColumn<>(with(Operation.MINUS, other));
    }

    /** Subtracts a column of any kind of number. */
    public <U extends T> NumberColumn<U, Number, Number> minus(ColumnRef<? super U, ?> other) {
        return new NumberColumn<>(with(Operation.MINUS, other));
    }

    /** Subtracts a whole number. */
    public NumberColumn<T, S, S> minus(long number) {
        return new NumberColumn<>(with(Operation.MINUS, number));
    }

    /** Subtracts a double, which gives a double. */
    public NumberColumn<T, Double, Double> minus(double number) {
        return new NumberColumn<>(with(Operation.MINUS, number));
    }

    /** Subtracts any number, such as a {@code BigDecimal}. */
    public NumberColumn<T, Number, Number> minus(Number number) {
        return new NumberColumn<>(with(Operation.MINUS, number));
    }

    /** Multiplies by a column of the same kind of number. */
    public <U extends T> NumberColumn<U, S, S> times(NumberColumn<? super U, ?, S> other) {
        return new NumberColumn<>(with(Operation.TIMES, other));
    }

    /** Multiplies by a column of any kind of number. */
    public <U extends T> NumberColumn<U, Number, Number> times(ColumnRef<? super U, ?> other) {
        return new NumberColumn<>(with(Operation.TIMES, other));
    }

    /** Multiplies by a whole number. */
    public NumberColumn<T, S, S> times(long number) {
        return new NumberColumn<>(with(Operation.TIMES, number));
    }

    /** Multiplies by a double, which gives a double. */
    public NumberColumn<T, Double, Double> times(double number) {
        return new NumberColumn<>(with(Operation.TIMES, number));
    }

    /** Multiplies by any number, such as a {@code BigDecimal}. */
    public NumberColumn<T, Number, Number> times(Number number) {
        return new NumberColumn<>(with(Operation.TIMES, number));
    }

    /** Divides by a column, which gives a double, or null for a divisor of zero. */
    public <U extends T> NumberColumn<U, Double, Double> dividedBy(ColumnRef<? super U, ?> other) {
        return new NumberColumn<>(with(Operation.DIVIDED_BY, other));
    }

    /** Divides by a number, which gives a double, or null for a divisor of zero. */
    public NumberColumn<T, Double, Double> dividedBy(Number number) {
        return new NumberColumn<>(with(Operation.DIVIDED_BY, number));
    }

    /** Returns the absolute value. */
    public NumberColumn<T, S, S> abs() {
        return new NumberColumn<>(call(new Sign(true)));
    }

    /** Returns the number multiplied by -1. */
    public NumberColumn<T, S, S> negate() {
        return new NumberColumn<>(call(new Sign(false)));
    }

    /**
     * Rounds to a number of decimal places, from -18 to 18. Halves round away from zero. In {@code a.times(b).round(2)}
     * only the rounded result must fit 18 digits.
     */
    public NumberColumn<T, S, S> round(int scale) {
        return new NumberColumn<>(RoundTerm.of(term, scale));
    }

    @Override
    public NumberColumn<T, V, S> orElse(V fallback) {
        return new NumberColumn<>(withFallback(fallback));
    }

    /** Returns this value, or a constant where it is null. The constant must fit this column's type. */
    public NumberColumn<T, V, S> orElse(long fallback) {
        return new NumberColumn<>(withFallback(fallback));
    }

    /** Returns this value, or a constant where it is null. The constant must fit this column's type. */
    public NumberColumn<T, V, S> orElse(double fallback) {
        return new NumberColumn<>(withFallback(fallback));
    }

    /** Returns this value, or another column's where this one is null, as SQL's {@code COALESCE} does. */
    public <U extends T> NumberColumn<U, V, S> orElse(NumberColumn<? super U, V, S> fallback, Void @Nullable ... none) {
        return new NumberColumn<>(withFallback(fallback));
    }

    /** Sets the column, in an update, to a number that fits it. */
    public Assignment<T> to(@Nullable Number value) {
        return Assignment.to(term, value);
    }
}
