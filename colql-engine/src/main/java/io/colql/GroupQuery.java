package io.colql;

import io.colql.internal.execute.Aggregations;
import io.colql.internal.execute.GroupSpec;
import io.colql.internal.execute.Guarded;
import io.colql.internal.util.Arguments;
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
        return query.run(Aggregations::groups).stream().map(Group<T>::new).toList();
    }
}
