package io.colql;

import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.query.Aggregations;
import io.colql.internal.query.GroupSpec;
import io.colql.internal.query.Scope;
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
    private final Scope<T> scope;
    private final GroupSpec<T> spec;

    GroupQuery(Scope<T> scope, GroupSpec<T> spec) {
        this.scope = scope;
        this.spec = spec;
    }

    /** Adds aggregates. All are computed in one pass. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> aggregate(Aggregate<? super T, ?>... aggregates) {
        return aggregate(Arguments.listOf(aggregates, "aggregates"));
    }

    /** Adds aggregates. All are computed in one pass. */
    public GroupQuery<T> aggregate(List<? extends Aggregate<? super T, ?>> aggregates) {
        List<AggregateTerm> terms = Arguments.copyOf(aggregates, "aggregates").stream()
                .map(aggregate -> aggregate.term)
                .toList();
        return scope.attempt(() -> new GroupQuery<>(scope, spec.aggregate(terms)));
    }

    /** Orders the groups by columns grouped by, or by aggregates, which this adds. A later call breaks ties. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final GroupQuery<T> orderBy(Sort<? super T>... sorts) {
        return orderBy(Arguments.listOf(sorts, "sort keys"));
    }

    /** Orders the groups by columns grouped by, or by aggregates, which this adds. A later call breaks ties. */
    public GroupQuery<T> orderBy(List<? extends Sort<? super T>> sorts) {
        return scope.attempt(() -> new GroupQuery<>(scope, spec.orderBy(Sort.terms(sorts))));
    }

    /** Skips groups. */
    public GroupQuery<T> offset(long groups) {
        return scope.attempt(() -> new GroupQuery<>(scope, spec.offset(groups)));
    }

    /** Keeps at most this many groups. */
    public GroupQuery<T> limit(long groups) {
        return scope.attempt(() -> new GroupQuery<>(scope, spec.limit(groups)));
    }

    /** Runs the query, and returns the groups as an unmodifiable list. */
    public List<Group<T>> list() {
        return scope.attempt(() ->
                Aggregations.groups(scope, spec).stream().map(Group<T>::new).toList());
    }
}
