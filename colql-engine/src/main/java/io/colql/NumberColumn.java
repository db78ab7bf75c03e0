package io.colql;

import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import org.jspecify.annotations.Nullable;

/**
 * A numeric column. It compares with any {@code Number}, even one that it could not hold: on whole numbers, {@code
 * lt(1.5)} matches 1 and {@code eq(1.5)} nothing.
 *
 * @param <T> the record
 * @param <V> the component's type, boxed
 * @param <S> the type of its sum: {@code Long}, {@code Double} or {@code BigDecimal}
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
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

    /** Sets the column, in an update, to a number that fits it. */
    public Assignment<T> to(@Nullable Number value) {
        return Assignment.to(term, value);
    }
}
