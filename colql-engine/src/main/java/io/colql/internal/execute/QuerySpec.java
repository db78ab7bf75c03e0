package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.plan.Planner;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a query selects, bound to a table's columns but to no version. */
public record QuerySpec<T>(
        Shape<T> shape, Criterion criterion, List<Predicate<? super T>> callbacks, List<SortKey> order, Window window) {
    public static <T> QuerySpec<T> all(Shape<T> shape) {
        return new QuerySpec<>(shape, Combination.ALWAYS, List.of(), List.of(), Window.ALL);
    }

    public QuerySpec<T> where(Expression condition) {
        checkNoWindow(window, "where");
        return and(Binder.bind(shape, condition));
    }

    QuerySpec<T> and(Criterion more) {
        Criterion both = criterion.equals(Combination.ALWAYS) ? more : Combination.of(true, List.of(criterion, more));
        return new QuerySpec<>(shape, both, callbacks, order, window);
    }

    public QuerySpec<T> filter(Predicate<? super T> callback) {
        checkNoWindow(window, "filter");
        return new QuerySpec<>(shape, criterion, concat(callbacks, List.of(callback)), order, window);
    }

    public QuerySpec<T> orderBy(List<SortTerm> terms) {
        checkNoWindow(window, "orderBy");
        List<SortKey> keys = new ArrayList<>(order);
        for (SortTerm term : terms) {
            if (term.term() == null) {
                throw invalid("expected a column to order rows by, got " + term.aggregate() + ", which orders groups");
            }
            keys.add(SortKey.of(term.term().bind(shape), term.direction()));
        }
        return withOrder(keys);
    }

    public QuerySpec<T> offset(long rows) {
        return withWindow(window.skip(rows));
    }

    public QuerySpec<T> limit(long rows) {
        return withWindow(window.take(rows));
    }

    QuerySpec<T> withWindow(Window replacement) {
        return new QuerySpec<>(shape, criterion, callbacks, order, replacement);
    }

    QuerySpec<T> withOrder(List<SortKey> keys) {
        return new QuerySpec<>(shape, criterion, callbacks, keys, window);
    }

    /** Returns a query of the same rows for a caller that does not care in what order they come. */
    public QuerySpec<T> inAnyOrder() {
        return window.keepsAll() ? withOrder(List.of()) : this;
    }

    void checkNoWindow(Window applied, String method) {
        if (applied.applied()) {
            throw invalid("expected " + method + " before offset and limit, since it applies first, but got it after");
        }
    }

    ColqlException invalid(String detail) {
        return new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), null, detail, null);
    }

    /** Returns the operands of one or more terms with different names. */
    List<Operand> operands(List<Term> terms, String method) {
        List<Operand> operands = terms.stream().map(term -> term.bind(shape)).toList();
        List<String> names = operands.stream().map(Operand::name).toList();
        if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
            throw invalid("expected one or more different columns for " + method + ", got " + names);
        }
        return operands;
    }

    Planner.Goal goal(boolean countOnly) {
        boolean hasCallback = !callbacks.isEmpty();
        return new Planner.Goal(
                criterion, order, hasCallback ? Long.MAX_VALUE : window.end(), hasCallback, countOnly && !hasCallback);
    }

    static <E> List<E> concat(List<? extends E> first, List<? extends E> second) {
        return Stream.<E>concat(first.stream(), second.stream()).toList();
    }
}
