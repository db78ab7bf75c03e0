package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.compute.Operation;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ArithmeticTerm;
import io.colql.internal.expression.DurationTerm;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.expression.ValueTerm;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A figure computed for each group of a {@link GroupQuery}, and the key by which {@link Group#get(Aggregate)} reads it
 * back. All but {@link #count()} skip nulls. Two aggregates that were built the same way are equal.
 *
 * <p>Aggregates combine by the operators of {@link NumberColumn}, and their comparisons are conditions for {@link
 * GroupQuery#having}. An empty result counts as null there.
 *
 * @param <T> the rows that it applies to
 * @param <R> its result
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
public final class Aggregate<T, R> {
    final Term term;

    private Aggregate(Term term) {
        this.term = term;
    }

    private static <T, R> Aggregate<T, R> of(AggregateFunction function, ColumnRef<?, ?> column) {
        return new Aggregate<>(
                AggregateTerm.of(function, List.of(ColumnRef.termOf(column).unnamed()), 0));
    }

    /** Counts the rows. */
    public static <T> Aggregate<T, Long> count() {
        return new Aggregate<>(AggregateTerm.COUNT);
    }

    /** Counts the different values. */
    public static <T> Aggregate<T, Long> countDistinct(ColumnRef<? super T, ?> column) {
        return of(AggregateFunction.COUNT_DISTINCT, column);
    }

    /** Counts the different values. */
    public static <T> Aggregate<T, Long> countDistinct(String column) {
        return countDistinct(Columns.col(column));
    }

    /** Adds the values, as {@link ReadQuery#sum(NumberColumn)} does. */
    public static <T, S extends Number> Aggregate<T, S> sum(NumberColumn<? super T, ?, S> column) {
        return of(AggregateFunction.SUM, column);
    }

    /** Adds the values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public static <T> Aggregate<T, Number> sum(NamedColumn column) {
        return of(AggregateFunction.SUM, column);
    }

    /** Adds the values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public static <T> Aggregate<T, Number> sum(String column) {
        return sum(Columns.col(column));
    }

    /** Averages the values. */
    public static <T> Aggregate<T, OptionalDouble> avg(NumberColumn<? super T, ?, ?> column) {
        return of(AggregateFunction.AVG, column);
    }

    /** Averages the values. */
    public static <T> Aggregate<T, OptionalDouble> avg(NamedColumn column) {
        return of(AggregateFunction.AVG, column);
    }

    /** Averages the values. */
    public static <T> Aggregate<T, OptionalDouble> avg(String column) {
        return avg(Columns.col(column));
    }

    /** Adds durations. The sum is not limited to the 292 years that a column can hold. */
    public static <T> Aggregate<T, Duration> sum(Column<? super T, Duration> column) {
        return ofDurations(AggregateFunction.SUM, column, 0);
    }

    /** Averages durations, to the nearest nanosecond. */
    public static <T> Aggregate<T, Optional<Duration>> avg(Column<? super T, Duration> column) {
        return ofDurations(AggregateFunction.AVG, column, 0);
    }

    /** Finds the exact percentile of some durations, to the nearest nanosecond. */
    public static <T> Aggregate<T, Optional<Duration>> percentile(Column<? super T, Duration> column, double fraction) {
        return ofDurations(AggregateFunction.PERCENTILE, column, checked(fraction));
    }

    /** Finds the median of some durations. */
    public static <T> Aggregate<T, Optional<Duration>> median(Column<? super T, Duration> column) {
        return percentile(column, 0.5);
    }

    private static <T, R> Aggregate<T, R> ofDurations(
            AggregateFunction function, Column<?, ?> column, double fraction) {
        return new Aggregate<>(
                AggregateTerm.of(function, List.of(DurationTerm.of(ColumnRef.termOf(column))), fraction));
    }

    private static double checked(double fraction) {
        Arguments.check(
                fraction >= 0 && fraction <= 1, "the fraction of a percentile must be from 0 to 1, got " + fraction);
        return fraction + 0.0;
    }

    /** Finds the smallest value. */
    public static <T, V> Aggregate<T, Optional<V>> min(ColumnRef<? super T, V> column) {
        return of(AggregateFunction.MIN, column);
    }

    /** Finds the smallest value. */
    public static <T> Aggregate<T, Optional<Object>> min(String column) {
        return min(Columns.col(column));
    }

    /** Finds the largest value. */
    public static <T, V> Aggregate<T, Optional<V>> max(ColumnRef<? super T, V> column) {
        return of(AggregateFunction.MAX, column);
    }

    /** Finds the largest value. */
    public static <T> Aggregate<T, Optional<Object>> max(String column) {
        return max(Columns.col(column));
    }

    /**
     * Finds the exact percentile of some numbers, between the two nearest as SQL's {@code percentile_cont} does.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} unless the fraction is from 0 to 1
     */
    public static <T> Aggregate<T, OptionalDouble> percentile(ColumnRef<? super T, ?> column, double fraction) {
        List<Term> values = List.of(ColumnRef.termOf(column).unnamed());
        return new Aggregate<>(AggregateTerm.of(AggregateFunction.PERCENTILE, values, checked(fraction)));
    }

    /** Finds the exact percentile of some numbers. */
    public static <T> Aggregate<T, OptionalDouble> percentile(String column, double fraction) {
        return percentile(Columns.col(column), fraction);
    }

    /** Finds the median of some numbers, which is their percentile 0.5. */
    public static <T> Aggregate<T, OptionalDouble> median(ColumnRef<? super T, ?> column) {
        return percentile(column, 0.5);
    }

    /** Finds the median of some numbers, which is their percentile 0.5. */
    public static <T> Aggregate<T, OptionalDouble> median(String column) {
        return median(Columns.col(column));
    }

    /** Finds the standard deviation of a sample. It is empty for fewer than two numbers. */
    public static <T> Aggregate<T, OptionalDouble> stddev(ColumnRef<? super T, ?> column) {
        return of(AggregateFunction.STDDEV, column);
    }

    /** Finds the standard deviation of a sample. */
    public static <T> Aggregate<T, OptionalDouble> stddev(String column) {
        return stddev(Columns.col(column));
    }

    /** Finds Pearson's correlation over the rows that have both numbers. It is empty unless both vary. */
    public static <T> Aggregate<T, OptionalDouble> correlation(ColumnRef<? super T, ?> x, ColumnRef<? super T, ?> y) {
        List<Term> both =
                List.of(ColumnRef.termOf(x).unnamed(), ColumnRef.termOf(y).unnamed());
        return new Aggregate<>(AggregateTerm.of(AggregateFunction.CORRELATION, both, 0));
    }

    /** Finds Pearson's correlation over the rows that have both numbers. */
    public static <T> Aggregate<T, OptionalDouble> correlation(String x, String y) {
        return correlation(Columns.col(x), Columns.col(y));
    }

    /** Returns this aggregate of only the rows that meet a condition. A group without such rows is still a group. */
    public <U extends T> Aggregate<U, R> where(Condition<? super U> condition) {
        return new Aggregate<>(AggregateTerm.restrict(term, Arguments.present(condition, "condition").expression));
    }

    /** Returns this aggregate under a name, which {@link Group#get(String)} and a record's component find it by. */
    public Aggregate<T, R> as(String name) {
        return new Aggregate<>(NamedTerm.of(name, term));
    }

    /** Adds another aggregate of the same group. */
    public <U extends T> Aggregate<U, Optional<Number>> plus(Aggregate<? super U, ?> other) {
        return with(Operation.PLUS, other);
    }

    /** Adds a number. */
    public Aggregate<T, Optional<Number>> plus(Number number) {
        return with(Operation.PLUS, number);
    }

    /** Subtracts another aggregate of the same group. */
    public <U extends T> Aggregate<U, Optional<Number>> minus(Aggregate<? super U, ?> other) {
        return with(Operation.MINUS, other);
    }

    /** Subtracts a number. */
    public Aggregate<T, Optional<Number>> minus(Number number) {
        return with(Operation.MINUS, number);
    }

    /** Multiplies by another aggregate of the same group. */
    public <U extends T> Aggregate<U, Optional<Number>> times(Aggregate<? super U, ?> other) {
        return with(Operation.TIMES, other);
    }

    /** Multiplies by a number. */
    public Aggregate<T, Optional<Number>> times(Number number) {
        return with(Operation.TIMES, number);
    }

    /** Divides by another aggregate of the same group. The result is empty for a divisor of zero. */
    public <U extends T> Aggregate<U, OptionalDouble> dividedBy(Aggregate<? super U, ?> other) {
        return with(Operation.DIVIDED_BY, other);
    }

    /** Divides by a number. */
    public Aggregate<T, OptionalDouble> dividedBy(Number number) {
        return with(Operation.DIVIDED_BY, number);
    }

    /** Matches groups whose result is equal to a value or to another aggregate. */
    public Condition<T> eq(Object value) {
        return test(Operator.EQ, value);
    }

    /** Matches groups whose result differs from a value or another aggregate. */
    public Condition<T> ne(Object value) {
        return test(Operator.NE, value);
    }

    /** Matches groups whose result is above a value or another aggregate. */
    public Condition<T> gt(Object value) {
        return test(Operator.GT, value);
    }

    /** Matches groups whose result is at or above a value or another aggregate. */
    public Condition<T> gte(Object value) {
        return test(Operator.GTE, value);
    }

    /** Matches groups whose result is below a value or another aggregate. */
    public Condition<T> lt(Object value) {
        return test(Operator.LT, value);
    }

    /** Matches groups whose result is at or below a value or another aggregate. */
    public Condition<T> lte(Object value) {
        return test(Operator.LTE, value);
    }

    /** Matches groups whose result is from {@code low} to {@code high}, both included. */
    public Condition<T> between(Object low, Object high) {
        return test(Operator.BETWEEN, low, high);
    }

    /** Matches groups whose result is empty. */
    public Condition<T> isNull() {
        return test(Operator.IS_NULL);
    }

    /** Matches groups whose result is not empty. */
    public Condition<T> isNotNull() {
        return test(Operator.IS_NOT_NULL);
    }

    private <U, N> Aggregate<U, N> with(Operation operation, Aggregate<?, ?> other) {
        return new Aggregate<>(ArithmeticTerm.of(term, operation, Arguments.present(other, "aggregate").term));
    }

    private <N> Aggregate<T, N> with(Operation operation, Number number) {
        return new Aggregate<>(ArithmeticTerm.of(term, operation, new ValueTerm(number)));
    }

    private Condition<T> test(Operator operator, Object... literals) {
        for (int i = 0; i < literals.length; i++) {
            if (Arguments.present(literals[i], "value to compare with") instanceof Aggregate<?, ?> other) {
                literals[i] = other.term;
            } else if (literals[i] instanceof ColumnRef<?, ?> column) {
                literals[i] = column.term;
            }
        }
        return new Condition<>(Expression.compare(term, operator, literals));
    }

    /** Orders groups by this figure, smallest first and empty ones last. */
    public Sort<T> asc() {
        return Sort.by(term, false);
    }

    /** Orders groups by this figure, largest first and empty ones last. */
    public Sort<T> desc() {
        return Sort.by(term, true);
    }

    static List<Term> terms(List<? extends Aggregate<?, ?>> aggregates) {
        return Lists.map(Arguments.copyOf(aggregates, "aggregates"), aggregate -> aggregate.term);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Aggregate<?, ?> that && term.equals(that.term);
    }

    @Override
    public int hashCode() {
        return term.hashCode();
    }

    @Override
    @JsonValue
    public String toString() {
        return term.name();
    }
}
