package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.relation.RelatedTerm;
import io.colql.internal.relation.RelationTerm;
import io.colql.internal.util.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A one-to-many relation, from {@link Columns#related}: for each row of one table, the rows of another that have its
 * key. Methods such as {@link #count()} give a column, which you can filter, order, group by and select like any other.
 *
 * <p>A null key has no related rows. A row without related rows gets the result of an empty aggregate, such as a count
 * of 0. A relation is immutable and reusable.
 *
 * @param <T> the rows that it starts from
 * @param <O> the related rows
 */
public final class Relation<T, O> {
    private final RelationTerm term;

    Relation(RelationTerm term) {
        this.term = term;
    }

    /** Keeps the related rows that meet a condition. */
    public Relation<T, O> where(Condition<? super O> condition) {
        return new Relation<>(term.where(Arguments.present(condition, "condition").expression));
    }

    /** Orders each row's related rows, for {@link #limit} and {@link #rows()}. Ties keep their insertion order. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Relation<T, O> orderBy(Sort<? super O>... sorts) {
        return new Relation<>(term.orderBy(Sort.terms(Arguments.listOf(sorts, "sort keys"))));
    }

    /** Keeps at most so many related rows for each row. Aggregates and {@link #values} then see only those. */
    public Relation<T, O> limit(long rows) {
        return new Relation<>(term.limit(rows));
    }

    /** Matches rows that have a related row. Its {@link Condition#not()} matches all the others. */
    public Condition<T> exists() {
        return new Column<T, Boolean>(RelatedTerm.of(term, RelatedTerm.Kind.EXISTS, List.of(), null)).eq(true);
    }

    /** Counts the related rows. */
    public NumberColumn<T, Long, Long> count() {
        return new NumberColumn<>(of(Aggregate.count()));
    }

    /** Counts the distinct values of the related rows. */
    public NumberColumn<T, Long, Long> countDistinct(ColumnRef<? super O, ?> column) {
        return new NumberColumn<>(of(Aggregate.countDistinct(column)));
    }

    /** Sums a column of the related rows; 0 if there are none. */
    public <S extends Number> NumberColumn<T, S, S> sum(NumberColumn<? super O, ?, S> column) {
        return new NumberColumn<>(of(AggregateFunction.SUM, column));
    }

    /** Sums a column of the related rows; 0 if there are none. */
    public NamedColumn sum(NamedColumn column) {
        return new NamedColumn(of(AggregateFunction.SUM, column));
    }

    /** Averages a column of the related rows; null if there are none. */
    public NumberColumn<T, Double, Double> avg(NumberColumn<? super O, ?, ?> column) {
        return new NumberColumn<>(of(AggregateFunction.AVG, column));
    }

    /** Averages a column of the related rows; null if there are none. */
    public NamedColumn avg(NamedColumn column) {
        return new NamedColumn(of(AggregateFunction.AVG, column));
    }

    /** Sums durations of the related rows; zero if there are none. */
    public Column<T, Duration> sum(Column<? super O, Duration> column) {
        return new Column<>(of(Aggregate.<O>sum(column)));
    }

    /** Averages durations of the related rows; null if there are none. */
    public Column<T, Duration> avg(Column<? super O, Duration> column) {
        return new Column<>(of(Aggregate.<O>avg(column)));
    }

    /** Finds the smallest value among the related rows; null if there is none. */
    public <V> Column<T, V> min(Column<? super O, V> column) {
        return new Column<>(of(AggregateFunction.MIN, column));
    }

    /** Finds the smallest value among the related rows; null if there is none. */
    public TextColumn<T> min(TextColumn<? super O> column) {
        return new TextColumn<>(of(AggregateFunction.MIN, column));
    }

    /** Finds the smallest value among the related rows; null if there is none. */
    public <V, S extends Number> NumberColumn<T, V, S> min(NumberColumn<? super O, V, S> column) {
        return new NumberColumn<>(of(AggregateFunction.MIN, column));
    }

    /** Finds the smallest value among the related rows; null if there is none. */
    public NamedColumn min(NamedColumn column) {
        return new NamedColumn(of(AggregateFunction.MIN, column));
    }

    /** Finds the largest value among the related rows; null if there is none. */
    public <V> Column<T, V> max(Column<? super O, V> column) {
        return new Column<>(of(AggregateFunction.MAX, column));
    }

    /** Finds the largest value among the related rows; null if there is none. */
    public TextColumn<T> max(TextColumn<? super O> column) {
        return new TextColumn<>(of(AggregateFunction.MAX, column));
    }

    /** Finds the largest value among the related rows; null if there is none. */
    public <V, S extends Number> NumberColumn<T, V, S> max(NumberColumn<? super O, V, S> column) {
        return new NumberColumn<>(of(AggregateFunction.MAX, column));
    }

    /** Finds the largest value among the related rows; null if there is none. */
    public NamedColumn max(NamedColumn column) {
        return new NamedColumn(of(AggregateFunction.MAX, column));
    }

    /** Returns any aggregate of the related rows, such as a median. An empty result is null. */
    public NamedColumn aggregate(Aggregate<? super O, ?> aggregate) {
        return new NamedColumn(of(Arguments.present(aggregate, "aggregate")));
    }

    /**
     * Returns a column's values in the related rows as a set, without nulls. The values must be text, enums, whole
     * numbers or UUIDs, or the query fails with {@code TYPE_MISMATCH}.
     */
    public <E> CollectionColumn<T, Set<E>, E> values(ColumnRef<? super O, E> column) {
        List<Term> value = List.of(ColumnRef.termOf(column).unnamed());
        return new CollectionColumn<>(RelatedTerm.of(term, RelatedTerm.Kind.VALUES, value, null));
    }

    /** Returns the related rows as a list, which can only be selected. */
    public Column<T, List<O>> rows() {
        return rows(List.of(), null);
    }

    /** Returns some columns of the related rows, as a list of {@link Row}s. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Column<T, List<Row>> rows(ColumnRef<? super O, ?> first, ColumnRef<? super O, ?>... others) {
        List<Term> columns = new ArrayList<>(List.of(ColumnRef.termOf(first)));
        columns.addAll(ColumnRef.terms(Arguments.listOf(others, "columns")));
        return rows(List.copyOf(columns), null);
    }

    /** Returns the related rows as a list of records, filled as {@link ReadQuery#select(Class, ColumnRef...)} does. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final <R extends Record> Column<T, List<R>> rows(Class<R> type, ColumnRef<? super O, ?>... computed) {
        return rows(ColumnRef.terms(Arguments.listOf(computed, "columns")), Arguments.present(type, "record class"));
    }

    private <R> Column<T, List<R>> rows(List<Term> columns, @Nullable Class<?> record) {
        return new Column<>(RelatedTerm.of(term, RelatedTerm.Kind.ROWS, columns, record));
    }

    private Term of(Aggregate<?, ?> aggregate) {
        return RelatedTerm.aggregating(term, aggregate.term);
    }

    private Term of(AggregateFunction function, ColumnRef<?, ?> column) {
        return RelatedTerm.aggregating(
                term,
                AggregateTerm.of(function, List.of(ColumnRef.termOf(column).unnamed()), 0));
    }

    /** Returns whether the other was built the same way. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Relation<?, ?> that && term.equals(that.term);
    }

    @Override
    public int hashCode() {
        return term.hashCode();
    }

    /** Describes the relation, without the values in its conditions. */
    @Override
    @JsonValue
    public String toString() {
        return term.toString();
    }
}
