package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.aggregate.FirstRowsPerGroup;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.relation.JoinPlanner;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Window;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Lists;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a query selects, bound to a table's operands but to no version. */
public record QuerySpec<T>(
        Shape<T> shape,
        Criterion criterion,
        List<Predicate<? super T>> callbacks,
        List<SortKey> order,
        Window window,
        @Nullable Anchor anchor,
        @Nullable FirstRowsPerGroup limitBy) {
    public static <T> QuerySpec<T> all(Shape<T> shape) {
        return new QuerySpec<>(shape, Combination.ALWAYS, List.of(), List.of(), Window.ALL, null, null);
    }

    public QuerySpec<T> where(Expression condition) {
        checkNoLimit("where");
        return and(Binder.bind(shape, condition));
    }

    public QuerySpec<T> and(Criterion more) {
        Criterion both = criterion.equals(Combination.ALWAYS) ? more : Combination.of(true, List.of(criterion, more));
        return new QuerySpec<>(shape, both, callbacks, order, window, anchor, limitBy);
    }

    public QuerySpec<T> filter(Predicate<? super T> callback) {
        checkNoLimit("filter");
        return new QuerySpec<>(
                shape, criterion, Lists.concat(callbacks, List.of(callback)), order, window, anchor, limitBy);
    }

    public QuerySpec<T> orderBy(List<SortTerm> terms) {
        checkNoLimit("orderBy");
        if (anchor != null) {
            throw invalid("expected orderBy before after, which goes by that order, but got it later");
        }
        List<SortKey> keys = new ArrayList<>(order);
        for (SortTerm term : terms) {

            keys.add(term.on(term.term().bind(shape)));
        }
        return withOrder(keys);
    }

    /** Goes on behind a row of the table's class. */
    public QuerySpec<T> after(T row, Version version) {
        return row instanceof Row named
                ? after(named, version)
                : after(column -> true, column -> shape.valueOf(row, column), Map.of(), version);
    }

    /** Goes on behind a row of which the values of the order and the key are known, by name. */
    public QuerySpec<T> after(Map<String, ?> position, Version version) {
        Row copy = Row.of(position);
        return after(
                column -> copy.containsKey(column.name()),
                column -> {
                    if (!copy.containsKey(column.name())) {
                        throw column.codec()
                                .failure(
                                        ErrorCode.INVALID_ARGUMENT,
                                        "the position lacks this column, which the order or the key has");
                    }
                    return column.toStored(copy.get(column.name()));
                },
                copy,
                version);
    }

    private QuerySpec<T> after(
            Predicate<StoredColumn> knows,
            Function<StoredColumn, @Nullable Object> values,
            Map<String, ?> named,
            Version version) {
        checkNoLimit("after");
        if (anchor != null) {
            throw invalid("expected one after, got a second; start each page from the query without it");
        }
        Anchor behind = new Anchor(shape, order, knows, values, named);
        // Checks the values at once, as a condition's are.
        behind.checkValues(version);
        return new QuerySpec<>(shape, criterion, callbacks, order, window, behind, limitBy);
    }

    public QuerySpec<T> limitBy(int rows, List<Term> terms) {
        checkNoLimit("limitBy");
        Arguments.notNegative(rows, "number of rows");
        if (anchor != null) {
            throw invalid("expected limitBy without after, which would start each group anew; page with offset");
        }
        if (terms.isEmpty()) {
            throw invalid("expected one or more columns for limitBy");
        }
        FirstRowsPerGroup limit = new FirstRowsPerGroup(
                rows, terms.stream().map(term -> term.bind(shape)).toList());
        return new QuerySpec<>(shape, criterion, callbacks, order, window, null, limit);
    }

    /** Returns whether it has all the rows that pass its filters, so that no row's place depends on another. */
    public boolean keepsAllMatches() {
        return window.keepsAll() && limitBy == null;
    }

    /** Returns whether it goes on behind a row that others may tie with. */
    public boolean needsPlaceIn(Version version) {
        return anchor != null && anchor.mayTie(RowKey.findTableKey(shape, version));
    }

    /** Returns the operands that its rows are ordered and limited by. */
    List<Operand> arrangingOperands() {
        List<Operand> operands = new ArrayList<>(limitBy == null ? List.of() : limitBy.keys());
        order.forEach(key -> operands.add(key.operand()));
        return operands;
    }

    /** Returns the overflows that would decide whether a row passes its filter, or where it comes. */
    public Overflows overflows(Filter filter, Evaluator evaluator) {
        Overflows overflows = new Overflows(filter);
        for (Operand operand : arrangingOperands()) {
            overflows.require(evaluator.cellsOf(operand));
        }
        return overflows;
    }

    public boolean callbacksAccept(Store store, int row) {
        if (callbacks.isEmpty()) {
            return true;
        }
        T value = shape.read(store, row);
        return callbacks.stream().allMatch(callback -> callback.test(value));
    }

    /** Returns whether its rows depend on another table's. */
    public boolean looksUp() {
        List<Object> tables = new ArrayList<>();
        forEachOperand(operand -> operand.forEachTable(tables::add));
        return !tables.isEmpty();
    }

    /** Passes on the operands that its rows are chosen, ordered and limited by. */
    public void forEachOperand(Consumer<Operand> action) {
        criterion.forEachOperand(action);
        order.forEach(key -> action.accept(key.operand()));
        if (limitBy != null) {
            limitBy.keys().forEach(action);
        }
    }

    public QuerySpec<T> offset(long rows) {
        return withWindow(window.skip(rows));
    }

    public QuerySpec<T> limit(long rows) {
        return withWindow(window.take(rows));
    }

    QuerySpec<T> withWindow(Window replacement) {
        return new QuerySpec<>(shape, criterion, callbacks, order, replacement, anchor, limitBy);
    }

    QuerySpec<T> withOrder(List<SortKey> keys) {
        return new QuerySpec<>(shape, criterion, callbacks, keys, window, anchor, limitBy);
    }

    /** Returns a query of the same rows for a caller that does not care in what order they come. */
    public QuerySpec<T> inAnyOrder() {
        return keepsAllMatches() ? withOrder(List.of()) : this;
    }

    private void checkNoLimit(String method) {
        checkNoWindow(window, method);
        if (limitBy != null) {
            throw invalid("expected " + method + " before limitBy, since it applies first, but got it after");
        }
    }

    void checkNoWindow(Window applied, String method) {
        if (applied.applied()) {
            throw invalid("expected " + method + " before offset and limit, since it applies first, but got it after");
        }
    }

    ColqlException invalid(String detail) {
        return new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), null, detail, null);
    }

    Plan plan(Version version, Evaluator evaluator, boolean countOnly) {
        Keyset start = anchor == null ? null : anchor.placeAmong(criterion, version);
        Criterion all = start == null ? criterion : Combination.of(true, List.of(criterion, start.behind()));
        boolean hasCallback = !callbacks.isEmpty();
        boolean dropsMatches = hasCallback || limitBy != null;
        long needed = dropsMatches ? Long.MAX_VALUE : window.end();
        // A place in one order is none in another, such as the one that top puts the same rows in.
        Keyset seek = start != null && start.order().equals(order) ? start : null;
        Planner.Goal goal = new Planner.Goal(all, order, seek, needed, hasCallback, countOnly && !dropsMatches);
        return JoinPlanner.improve(Planner.plan(version, evaluator, goal));
    }
}
