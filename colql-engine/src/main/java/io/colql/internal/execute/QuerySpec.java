package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.plan.Planner;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Window;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a query selects, bound to a table's operands but to no version. */
public record QuerySpec<T>(
        Shape<T> shape,
        Criterion criterion,
        List<Predicate<? super T>> callbacks,
        List<SortKey> order,
        Window window,
        @Nullable Anchor anchor) {
    public static <T> QuerySpec<T> all(Shape<T> shape) {
        return new QuerySpec<>(shape, Combination.ALWAYS, List.of(), List.of(), Window.ALL, null);
    }

    public QuerySpec<T> where(Expression condition) {
        checkNoWindow(window, "where");
        return and(Binder.bind(shape, condition));
    }

    QuerySpec<T> and(Criterion more) {
        Criterion both = criterion.equals(Combination.ALWAYS) ? more : Combination.of(true, List.of(criterion, more));
        return new QuerySpec<>(shape, both, callbacks, order, window, anchor);
    }

    public QuerySpec<T> filter(Predicate<? super T> callback) {
        checkNoWindow(window, "filter");
        return new QuerySpec<>(shape, criterion, concat(callbacks, List.of(callback)), order, window, anchor);
    }

    public QuerySpec<T> orderBy(List<SortTerm> terms) {
        checkNoWindow(window, "orderBy");
        if (anchor != null) {
            throw invalid("expected orderBy before after, which goes by that order, but got it later");
        }
        List<SortKey> keys = new ArrayList<>(order);
        for (SortTerm term : terms) {
            if (term.term() == null) {
                throw invalid("expected a column to order rows by, got " + term.aggregate() + ", which orders groups");
            }
            keys.add(term.on(term.term().bind(shape)));
        }
        return withOrder(keys);
    }

    /** Goes on behind a row of the table's class. */
    public QuerySpec<T> after(T row, Version version) {
        return after(column -> shape.valueOf(row, column), version);
    }

    /** Goes on behind a row of which the values of the order and the key are known, by name. */
    public QuerySpec<T> after(Map<String, ?> position, Version version) {
        Row copy = Row.of(position);
        return after(
                column -> {
                    if (!copy.containsKey(column.name())) {
                        throw column.codec()
                                .failure(
                                        ErrorCode.INVALID_ARGUMENT,
                                        "the position lacks this column, which the order or the key has");
                    }
                    return column.toStored(copy.get(column.name()));
                },
                version);
    }

    private QuerySpec<T> after(Function<StoredColumn, @Nullable Object> values, Version version) {
        checkNoWindow(window, "after");
        Anchor behind = new Anchor(shape, order, values);
        // Checks the values at once, as a condition's are.
        behind.criterionIn(version);
        return new QuerySpec<>(shape, criterion, callbacks, order, window, behind);
    }

    public QuerySpec<T> offset(long rows) {
        return withWindow(window.skip(rows));
    }

    public QuerySpec<T> limit(long rows) {
        return withWindow(window.take(rows));
    }

    QuerySpec<T> withWindow(Window replacement) {
        return new QuerySpec<>(shape, criterion, callbacks, order, replacement, anchor);
    }

    QuerySpec<T> withOrder(List<SortKey> keys) {
        return new QuerySpec<>(shape, criterion, callbacks, keys, window, anchor);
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

    /** Returns the operands, if there are any and their names differ. */
    List<Operand> distinct(List<Operand> operands, String method) {
        List<String> names = operands.stream().map(Operand::name).toList();
        if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
            throw invalid("expected one or more different columns for " + method + ", got " + names);
        }
        return operands;
    }

    Planner.Goal goal(Version version, boolean countOnly) {
        Criterion all =
                anchor == null ? criterion : Combination.of(true, List.of(criterion, anchor.criterionIn(version)));
        boolean hasCallback = !callbacks.isEmpty();
        return new Planner.Goal(
                all, order, hasCallback ? Long.MAX_VALUE : window.end(), hasCallback, countOnly && !hasCallback);
    }

    static <E> List<E> concat(List<? extends E> first, List<? extends E> second) {
        return Stream.<E>concat(first.stream(), second.stream()).toList();
    }
}
