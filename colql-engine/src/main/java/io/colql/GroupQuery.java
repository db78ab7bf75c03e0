package io.colql;

import io.colql.internal.execute.AggregateQueries;
import io.colql.internal.execute.GroupSpec;
import io.colql.internal.execute.Guarded;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Lists;
import io.colql.internal.view.Views;
import java.util.Collections;
import java.util.List;

/**
 * A query's rows, grouped. Null is a key like any other. Groups come in the order of their first rows, unless they
 * are ordered here.
 *
 * <pre>{@code
 * var revenue = Aggregate.sum(col(Order::amount));
 * for (var group : query.groupBy(col(Order::country)).aggregate(revenue).orderBy(revenue.desc()).limit(3).list()) {
 *     System.out.println(group.get(col(Order::country)) + " " + group.get(revenue));
 * }
 * }</pre>
 *
 * @param <T> the rows
 */
public final class GroupQuery<T> {
    private final Guarded<GroupSpec<T>> query;

    GroupQuery(Guarded<GroupSpec<T>> query) {
        this.query = query;
    }

    /** Adds aggregates. All are computed in one pass. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> aggregate(Aggregate<? super T, ?>... aggregates) {
        return new GroupQuery<>(
                query.map(spec -> spec.aggregate(Aggregate.terms(Arguments.listOf(aggregates, "aggregates")))));
    }

    /** Adds aggregates. All are computed in one pass. */
    public GroupQuery<T> aggregate(List<? extends Aggregate<? super T, ?>> aggregates) {
        return new GroupQuery<>(query.map(spec -> spec.aggregate(Aggregate.terms(aggregates))));
    }

    /**
     * Keeps the groups that also meet a condition on aggregates or on columns grouped by. An aggregate that is only
     * tested need not be added.
     */
    public GroupQuery<T> having(Condition<? super T> condition) {
        return new GroupQuery<>(query.map(spec -> spec.having(Arguments.present(condition, "condition").expression)));
    }

    /** Orders the groups by columns grouped by, or by aggregates, which this adds. A later call breaks ties. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> orderBy(Sort<? super T>... sorts) {
        return new GroupQuery<>(query.map(spec -> spec.orderBy(Sort.terms(Arguments.listOf(sorts, "sort keys")))));
    }

    /** Orders the groups by columns grouped by, or by aggregates, which this adds. A later call breaks ties. */
    public GroupQuery<T> orderBy(List<? extends Sort<? super T>> sorts) {
        return new GroupQuery<>(query.map(spec -> spec.orderBy(Sort.terms(sorts))));
    }

    /** Skips groups. */
    public GroupQuery<T> offset(long groups) {
        return new GroupQuery<>(query.map(spec -> spec.offset(groups)));
    }

    /** Keeps at most this many groups. */
    public GroupQuery<T> limit(long groups) {
        return new GroupQuery<>(query.map(spec -> spec.limit(groups)));
    }

    /** Runs the query, and returns the groups as an unmodifiable list. */
    public List<Group<T>> list() {
        return Collections.unmodifiableList(Lists.map(query.run(spec -> AggregateQueries.groups(spec)), Group<T>::new));
    }

    /**
     * Runs the query, and returns the groups as records. A component is filled from the key or aggregate of the same
     * name, and one called {@code count} with the number of rows. The remaining components take the unnamed computed
     * keys and aggregates, in order, and their numbers must match. An empty aggregate is null, so its component cannot
     * be primitive.
     */
    public <R extends Record> List<R> list(Class<R> type) {
        return query.run(spec -> AggregateQueries.groups(spec, Arguments.present(type, "record class")));
    }

    /**
     * Returns a materialized view of these groups, as records that are filled as for {@link #list(Class)}. The view's
     * key is the columns grouped by, so the record must have them. {@link Results#materialize()} describes views.
     *
     * @throws ColqlException {@code INVALID_QUERY} if the query has an order, a window or a callback; {@code
     *     INVALID_SCHEMA}, {@code INVALID_COLUMN} or {@code TYPE_MISMATCH} if the record does not fit it
     */
    public <R extends Record> ColTable<R> materialize(Class<R> type) {
        return new ColTable<>(query.run(spec -> Views.of(spec, Arguments.present(type, "record class"), null)));
    }

    /** Does what {@link #materialize(Class)} does, and gives the view a name other than its record's. */
    public <R extends Record> ColTable<R> materialize(Class<R> type, String name) {
        return new ColTable<>(query.run(
                spec -> Views.of(spec, Arguments.present(type, "record class"), Arguments.present(name, "name"))));
    }

    /** Returns a view of {@link Row}s, with a column for each key, one called {@code count}, and one for each aggregate. */
    public ColTable<Row> materialize() {
        return new ColTable<>(query.run(spec -> Views.of(spec, Row.class, null)));
    }

    /** Does what {@link #materialize()} does, and gives the view a name. */
    public ColTable<Row> materialize(String name) {
        return new ColTable<>(query.run(spec -> Views.of(spec, Row.class, Arguments.present(name, "name"))));
    }

    /** Returns how the rows would be found now, and what would be computed from them, without running anything. */
    public QueryPlan explain() {
        return query.run(AggregateQueries::explain);
    }
}
