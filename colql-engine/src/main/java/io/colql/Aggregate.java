package io.colql;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A figure computed for each group of a {@link GroupQuery}, and the key by which {@link Group#get(Aggregate)} reads it
 * back. All but {@link #count()} skip nulls. Two aggregates of one function and column are equal.
 *
 * @param <T> the rows that it applies to
 * @param <R> its result
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
public final class Aggregate<T, R> {
    final AggregateTerm term;

    private Aggregate(AggregateFunction function, @Nullable Term operand) {
        this.term = new AggregateTerm(function, operand);
    }

    private static <T, R> Aggregate<T, R> of(AggregateFunction function, ColumnRef<?, ?> column) {
        return new Aggregate<>(function, ColumnRef.termOf(column));
    }

    /** Counts the rows. */
    public static <T> Aggregate<T, Long> count() {
        return new Aggregate<>(AggregateFunction.COUNT, null);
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
    public static <T, S extends Number> Aggregate<T, S> sum(NumberColumn<T, ?, S> column) {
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
    public static <T> Aggregate<T, OptionalDouble> avg(NumberColumn<T, ?, ?> column) {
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

    /** Orders groups by this figure, smallest first and empty ones last. */
    public Sort<T> asc() {
        return Sort.by(term, false);
    }

    /** Orders groups by this figure, largest first and empty ones last. */
    public Sort<T> desc() {
        return Sort.by(term, true);
    }

    static List<AggregateTerm> terms(List<? extends Aggregate<?, ?>> aggregates) {
        return Arguments.copyOf(aggregates, "aggregates").stream()
                .map(aggregate -> aggregate.term)
                .toList();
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
    public String toString() {
        return term.toString();
    }
}
