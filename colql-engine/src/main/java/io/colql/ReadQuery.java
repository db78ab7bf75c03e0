package io.colql;

import io.colql.internal.execute.AggregateQueries;
import io.colql.internal.execute.GroupSpec;
import io.colql.internal.execute.Guarded;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;
import io.colql.internal.util.Lists;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query that can only read. Filters apply first, then the order, then {@code limitBy}, and last {@code offset} and
 * {@code limit}. Adding a filter or an order after one of those three fails with {@code INVALID_QUERY}. Aggregates
 * respect the offset and the limit. Rows come in insertion order, and so do ties.
 *
 * @param <T> the rows
 */
public sealed class ReadQuery<T> extends Results<T> permits Query {
    static {
        Facades.register(ReadQuery.class, RowQuery.class, facade -> ((ReadQuery<?>) facade).query.run(rows -> rows));
    }

    final Guarded<RowQuery<T, T>> query;

    ReadQuery(Guarded<RowQuery<T, T>> query) {
        super(query);
        this.query = query;
    }

    ReadQuery<T> with(Guarded<RowQuery<T, T>> refined) {
        return new ReadQuery<>(refined);
    }

    private ReadQuery<T> refine(UnaryOperator<QuerySpec<T>> refinement) {
        return with(query.map(rows -> rows.refine(refinement)));
    }

    /** Keeps the rows that also meet this condition, whose columns and values are checked at once. */
    public ReadQuery<T> where(Condition<? super T> condition) {
        return refine(spec -> spec.where(Arguments.present(condition, "condition").expression));
    }

    /** Keeps the rows that the callback accepts. It runs on the caller's thread, on rows that met the conditions. */
    public ReadQuery<T> filter(Predicate<? super T> callback) {
        return refine(spec -> spec.filter(Arguments.present(callback, "callback")));
    }

    /** Orders the rows. A later call breaks ties. */
    public ReadQuery<T> orderBy(Sort<? super T> sort) {
        return orderBy(Collections.singletonList(sort));
    }

    /** Orders the rows by one key, and ties by another. */
    public ReadQuery<T> orderBy(Sort<? super T> first, Sort<? super T> second) {
        return orderBy(first).orderBy(second);
    }

    /** Orders the rows by three keys. */
    public ReadQuery<T> orderBy(Sort<? super T> first, Sort<? super T> second, Sort<? super T> third) {
        return orderBy(first, second).orderBy(third);
    }

    /** Orders the rows by any number of keys. */
    public ReadQuery<T> orderBy(List<? extends Sort<? super T>> sorts) {
        return refine(spec -> spec.orderBy(Sort.terms(sorts)));
    }

    /** Orders the rows by a column, ascending. */
    public ReadQuery<T> orderBy(ColumnRef<? super T, ?> column) {
        return refine(spec -> spec.orderBy(List.of(Sort.by(ColumnRef.termOf(column), false).term)));
    }

    /** Orders the rows by a column, ascending. */
    public ReadQuery<T> orderBy(String column) {
        return orderBy(ColumnRef.named(column));
    }

    /**
     * Continues after a row of an earlier page, in the order given so far: keyset paging. Unlike an offset, this costs
     * no more on a late page, and writes do not shift it.
     *
     * <p>End the order with the key's columns, so that no rows tie. Otherwise ties are in insertion order, which a
     * reload can change, and the query fails with {@code INVALID_QUERY} if the row was deleted and its place among them
     * is no longer known.
     *
     * @throws ColqlException {@code UNIQUE_INDEX_REQUIRED} if the table has no key
     */
    public ReadQuery<T> after(T row) {
        return with(query.map(rows -> rows.refine(
                spec -> spec.after(Arguments.present(row, "row"), rows.scope().version()))));
    }

    /** Goes on behind a row of which only the columns of the order and of the key are known, by name. */
    public ReadQuery<T> after(Map<String, ?> position) {
        return with(query.map(
                rows -> rows.refine(spec -> spec.after(position, rows.scope().version()))));
    }

    /**
     * Keeps the first {@code rows} rows, in the query's order, of each value of a column. Null is a value like any
     * other.
     */
    public ReadQuery<T> limitBy(int rows, ColumnRef<? super T, ?> column) {
        return refine(spec -> spec.limitBy(rows, List.of(ColumnRef.termOf(column))));
    }

    /** Keeps the first {@code rows} rows of each group that agrees on all these columns. */
    public ReadQuery<T> limitBy(int rows, List<? extends ColumnRef<? super T, ?>> columns) {
        return refine(spec -> spec.limitBy(rows, ColumnRef.terms(columns)));
    }

    /** Keeps the first {@code rows} rows of each group that agrees on all these columns. */
    public ReadQuery<T> limitBy(int rows, String... columns) {
        return refine(spec -> spec.limitBy(rows, terms(columns)));
    }

    @Override
    public ReadQuery<T> offset(long rows) {
        return refine(spec -> spec.offset(rows));
    }

    @Override
    public ReadQuery<T> limit(long rows) {
        return refine(spec -> spec.limit(rows));
    }

    /** Reads only these columns, into {@link Row}s. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Results<Row> select(ColumnRef<? super T, ?>... columns) {
        return new Results<>(query.map(rows -> rows.select(terms(columns))));
    }

    /** Reads only these columns, into {@link Row}s. */
    public final Results<Row> select(String... columns) {
        return new Results<>(query.map(rows -> rows.select(terms(columns))));
    }

    /**
     * Reads only the columns that a record's components name, into that record. A primitive component refuses a null
     * cell when it meets one.
     */
    public final <R extends Record> Results<R> select(Class<R> type) {
        return new Results<>(query.map(rows -> rows.select(Arguments.present(type, "record class"), List.of())));
    }

    /**
     * Reads rows into a record, some of whose components are computed. Each value fills the component that {@code as}
     * named, and the other components come from the columns of their names.
     *
     * @throws ColqlException {@code INVALID_COLUMN} for a component with no value, or a value with no component
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final <R extends Record> Results<R> select(Class<R> type, ColumnRef<? super T, ?>... computed) {
        return new Results<>(query.map(rows -> rows.select(Arguments.present(type, "record class"), terms(computed))));
    }

    /**
     * Adds a column's values; 0 if there are none. Whole numbers and decimals add exactly. A floating sum does not
     * depend on indexes or on the number of threads.
     *
     * @throws ColqlException {@code OVERFLOW} if the sum does not fit its type
     */
    public final <S extends Number> S sum(NumberColumn<? super T, ?, S> column) {
        return compute(() -> Aggregate.sum(column));
    }

    /** Adds a column's values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public final Number sum(NamedColumn column) {
        return compute(() -> Aggregate.sum(column));
    }

    /** Adds a column's values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public final Number sum(String column) {
        return compute(() -> Aggregate.sum(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(NumberColumn<? super T, ?, ?> column) {
        return compute(() -> Aggregate.avg(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(NamedColumn column) {
        return compute(() -> Aggregate.avg(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(String column) {
        return compute(() -> Aggregate.avg(column));
    }

    /** Adds durations; zero if there are none. The sum is not limited to the 292 years that a column can hold. */
    public final Duration sum(Column<? super T, Duration> column) {
        return compute(() -> Aggregate.sum(column));
    }

    /** Averages the durations that are not null. */
    public final Optional<Duration> avg(Column<? super T, Duration> column) {
        return compute(() -> Aggregate.avg(column));
    }

    /** Returns the smallest value that is not null. */
    public final <V> Optional<V> min(ColumnRef<? super T, V> column) {
        return compute(() -> Aggregate.<T, V>min(column));
    }

    /** Returns the smallest value that is not null. */
    public final Optional<Object> min(String column) {
        return min(ColumnRef.named(column));
    }

    /** Returns the largest value that is not null. */
    public final <V> Optional<V> max(ColumnRef<? super T, V> column) {
        return compute(() -> Aggregate.<T, V>max(column));
    }

    /** Returns the largest value that is not null. */
    public final Optional<Object> max(String column) {
        return max(ColumnRef.named(column));
    }

    /** Returns the {@code n} rows with the largest values, largest first, skipping nulls. */
    public final List<T> top(int n, ColumnRef<? super T, ?> column) {
        return query.run(rows -> rows.extremes(n, ColumnRef.termOf(column), true));
    }

    /** Returns the {@code n} rows with the largest values, largest first, skipping nulls. */
    public final List<T> top(int n, String column) {
        return top(n, ColumnRef.named(column));
    }

    /** Returns the {@code n} rows with the smallest values, smallest first, skipping nulls. */
    public final List<T> bottom(int n, ColumnRef<? super T, ?> column) {
        return query.run(rows -> rows.extremes(n, ColumnRef.termOf(column), false));
    }

    /** Returns the {@code n} rows with the smallest values, smallest first, skipping nulls. */
    public final List<T> bottom(int n, String column) {
        return bottom(n, ColumnRef.named(column));
    }

    /** Returns a column's different values, null among them, in the order of their first rows. */
    @SuppressWarnings("unchecked")
    public final <V> List<@Nullable V> distinct(ColumnRef<? super T, V> column) {
        return (List<V>) query.run(rows -> AggregateQueries.distinct(rows, ColumnRef.termOf(column)));
    }

    /** Returns a column's different values, null among them, in the order of their first rows. */
    public final List<@Nullable Object> distinct(String column) {
        return distinct(ColumnRef.named(column));
    }

    /** Counts a column's different values. As in SQL, null is not one. */
    public final long countDistinct(ColumnRef<? super T, ?> column) {
        return compute(() -> Aggregate.<T>countDistinct(column));
    }

    /** Counts a column's different values. As in SQL, null is not one. */
    public final long countDistinct(String column) {
        return countDistinct(ColumnRef.named(column));
    }

    /** Counts the rows for each value, null among them. The map lists the most frequent first. */
    @SuppressWarnings("unchecked")
    public final <V> Map<@Nullable V, Long> countBy(ColumnRef<? super T, V> column) {
        return (Map<V, Long>) query.run(rows -> AggregateQueries.countBy(rows, ColumnRef.termOf(column)));
    }

    /** Counts the rows for each value, null among them. The map lists the most frequent first. */
    public final Map<@Nullable Object, Long> countBy(String column) {
        return countBy(ColumnRef.named(column));
    }

    /** Computes aggregates of all the rows in one pass, as a group without a key. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Group<T> aggregate(Aggregate<? super T, ?>... aggregates) {
        return query.run(rows -> totals(rows, Arguments.listOf(aggregates, "aggregates")));
    }

    /** Computes aggregates of all the rows in one pass, as a group without a key. */
    public final Group<T> aggregate(List<? extends Aggregate<? super T, ?>> aggregates) {
        return query.run(rows -> totals(rows, aggregates));
    }

    private Group<T> totals(RowQuery<T, T> rows, List<? extends Aggregate<?, ?>> aggregates) {
        return new Group<>(AggregateQueries.groups(GroupSpec.whole(rows).aggregate(Aggregate.terms(aggregates)))
                .get(0));
    }

    /** Groups the rows by one or more columns. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> groupBy(ColumnRef<? super T, ?>... columns) {
        return new GroupQuery<>(query.map(rows -> GroupSpec.of(rows, terms(columns))));
    }

    /** Groups the rows by one or more columns. */
    public final GroupQuery<T> groupBy(String... columns) {
        return new GroupQuery<>(query.map(rows -> GroupSpec.of(rows, terms(columns))));
    }

    @SuppressWarnings("unchecked")
    private <R> R compute(Supplier<Aggregate<T, R>> aggregate) {
        return (R) query.run(rows -> AggregateQueries.compute(rows, (AggregateTerm) aggregate.get().term));
    }

    private static List<Term> terms(ColumnRef<?, ?>[] columns) {
        return ColumnRef.terms(Arguments.listOf(columns, "columns"));
    }

    private static List<Term> terms(String[] columns) {
        return Lists.map(Arguments.listOf(columns, "columns"), ColumnName::of);
    }
}
