package io.colql;

import io.colql.internal.query.Aggregations;
import io.colql.internal.query.GroupSpec;
import io.colql.internal.query.Projection;
import io.colql.internal.query.QuerySpec;
import io.colql.internal.query.Scope;
import io.colql.internal.row.ColumnName;
import io.colql.internal.util.Arguments;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query that can only read. Filters apply first, then the order, then the window of {@code offset} and {@code
 * limit}; a filter or an order added after a window is refused with {@code INVALID_QUERY}. Aggregates act on the
 * window. Rows come in insertion order, and so do ties.
 *
 * @param <T> the rows
 */
public sealed class ReadQuery<T> extends Results<T> permits Query {
    final Scope<T> scope;
    final QuerySpec<T> spec;

    ReadQuery(Scope<T> scope, QuerySpec<T> spec) {
        super(Projection.whole(scope, spec));
        this.scope = scope;
        this.spec = spec;
    }

    ReadQuery<T> with(QuerySpec<T> refined) {
        return new ReadQuery<>(scope, refined);
    }

    /** Keeps the rows that also meet this condition, whose columns and values are checked at once. */
    public ReadQuery<T> where(Condition<? super T> condition) {
        return scope.attempt(() -> with(spec.where(Arguments.present(condition, "condition").expression)));
    }

    /** Keeps the rows that the callback accepts. It runs on the caller's thread, on rows that met the conditions. */
    public ReadQuery<T> filter(Predicate<? super T> callback) {
        return scope.attempt(() -> with(spec.filter(Arguments.present(callback, "callback"))));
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
        return scope.attempt(() -> with(spec.orderBy(Sort.terms(sorts))));
    }

    /** Orders the rows by a column, ascending. */
    public ReadQuery<T> orderBy(ColumnRef<? super T, ?> column) {
        return orderBy(Sort.<T>by(id(column), false));
    }

    /** Orders the rows by a column, ascending. */
    public ReadQuery<T> orderBy(String column) {
        return orderBy(Columns.col(column));
    }

    @Override
    public ReadQuery<T> offset(long rows) {
        return scope.attempt(() -> with(spec.offset(rows)));
    }

    @Override
    public ReadQuery<T> limit(long rows) {
        return scope.attempt(() -> with(spec.limit(rows)));
    }

    /** Reads only these columns, into {@link Row}s. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Results<Row> select(ColumnRef<? super T, ?>... columns) {
        return scope.attempt(() -> new Results<>(Projection.columns(scope, spec, ids(columns))));
    }

    /** Reads only these columns, into {@link Row}s. */
    public final Results<Row> select(String... columns) {
        return scope.attempt(() -> new Results<>(Projection.columns(scope, spec, ids(columns))));
    }

    /**
     * Reads only the columns that a record's components name, into that record. A primitive component refuses a null
     * cell when it meets one.
     */
    public final <R extends Record> Results<R> select(Class<R> type) {
        return scope.attempt(
                () -> new Results<>(Projection.record(scope, spec, Arguments.present(type, "record class"))));
    }

    /**
     * Adds a column's values; 0 if there are none. Whole numbers and decimals add exactly. A floating sum does not
     * depend on indexes or on the number of threads.
     *
     * @throws ColqlException {@code OVERFLOW} if the sum does not fit its type
     */
    public final <S extends Number> S sum(NumberColumn<T, ?, S> column) {
        return compute(Aggregate.sum(column));
    }

    /** Adds a column's values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public final Number sum(NamedColumn column) {
        return compute(Aggregate.sum(column));
    }

    /** Adds a column's values into a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public final Number sum(String column) {
        return compute(Aggregate.sum(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(NumberColumn<T, ?, ?> column) {
        return compute(Aggregate.avg(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(NamedColumn column) {
        return compute(Aggregate.avg(column));
    }

    /** Averages the values that are not null. */
    public final OptionalDouble avg(String column) {
        return compute(Aggregate.avg(column));
    }

    /** Returns the smallest value that is not null. */
    public final <V> Optional<V> min(ColumnRef<? super T, V> column) {
        return compute(Aggregate.<T, V>min(column));
    }

    /** Returns the smallest value that is not null. */
    public final Optional<Object> min(String column) {
        return min(Columns.col(column));
    }

    /** Returns the largest value that is not null. */
    public final <V> Optional<V> max(ColumnRef<? super T, V> column) {
        return compute(Aggregate.<T, V>max(column));
    }

    /** Returns the largest value that is not null. */
    public final Optional<Object> max(String column) {
        return max(Columns.col(column));
    }

    /** Returns the {@code n} rows with the largest values, largest first, skipping nulls. */
    public final List<T> top(int n, ColumnRef<? super T, ?> column) {
        return scope.attempt(() -> Projection.whole(scope, spec).extremes(n, id(column), true));
    }

    /** Returns the {@code n} rows with the largest values, largest first, skipping nulls. */
    public final List<T> top(int n, String column) {
        return top(n, Columns.col(column));
    }

    /** Returns the {@code n} rows with the smallest values, smallest first, skipping nulls. */
    public final List<T> bottom(int n, ColumnRef<? super T, ?> column) {
        return scope.attempt(() -> Projection.whole(scope, spec).extremes(n, id(column), false));
    }

    /** Returns the {@code n} rows with the smallest values, smallest first, skipping nulls. */
    public final List<T> bottom(int n, String column) {
        return bottom(n, Columns.col(column));
    }

    /** Returns a column's different values, null among them, in the order of their first rows. */
    @SuppressWarnings("unchecked")
    public final <V> List<@Nullable V> distinct(ColumnRef<? super T, V> column) {
        return (List<V>) scope.attempt(() -> Aggregations.distinct(scope, spec, id(column)));
    }

    /** Returns a column's different values, null among them, in the order of their first rows. */
    public final List<@Nullable Object> distinct(String column) {
        return distinct(Columns.col(column));
    }

    /** Counts a column's different values. As in SQL, null is not one. */
    public final long countDistinct(ColumnRef<? super T, ?> column) {
        return compute(Aggregate.<T>countDistinct(column));
    }

    /** Counts a column's different values. As in SQL, null is not one. */
    public final long countDistinct(String column) {
        return countDistinct(Columns.col(column));
    }

    /** Counts the rows for each value, null among them. The map lists the most frequent first. */
    @SuppressWarnings("unchecked")
    public final <V> Map<@Nullable V, Long> countBy(ColumnRef<? super T, V> column) {
        return (Map<V, Long>) scope.attempt(() -> Aggregations.countBy(scope, spec, id(column)));
    }

    /** Counts the rows for each value, null among them. The map lists the most frequent first. */
    public final Map<@Nullable Object, Long> countBy(String column) {
        return countBy(Columns.col(column));
    }

    /** Groups the rows by one or more columns. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> groupBy(ColumnRef<? super T, ?>... columns) {
        return scope.attempt(() -> new GroupQuery<>(scope, GroupSpec.of(spec, ids(columns))));
    }

    /** Groups the rows by one or more columns. */
    public final GroupQuery<T> groupBy(String... columns) {
        return scope.attempt(() -> new GroupQuery<>(scope, GroupSpec.of(spec, ids(columns))));
    }

    @SuppressWarnings("unchecked")
    private <R> R compute(Aggregate<?, R> aggregate) {
        return (R) scope.attempt(() -> Aggregations.compute(scope, spec, aggregate.term));
    }

    static ColumnName id(ColumnRef<?, ?> column) {
        return Arguments.present(column, "column").id;
    }

    private static List<ColumnName> ids(ColumnRef<?, ?>[] columns) {
        return Arguments.listOf(columns, "columns").stream().map(ReadQuery::id).toList();
    }

    private static List<ColumnName> ids(String[] columns) {
        return Arguments.listOf(columns, "columns").stream().map(ColumnName::of).toList();
    }
}
