package io.colql.internal.query;

import io.colql.QueryPlan;
import io.colql.ResultPage;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.expression.Operator;
import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Reach;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.RowOrder;
import io.colql.internal.scan.SortKey;
import io.colql.internal.scan.Window;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Arguments;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A query whose rows are read through a view, and the terminal operations that return or count those rows.
 *
 * @param <T> the table's rows
 * @param <R> the view's rows
 */
public record Projection<T, R>(Scope<T> scope, QuerySpec<T> spec, Shape.View<R> view) {
    public static <T> Projection<T, T> whole(Scope<T> scope, QuerySpec<T> spec) {
        return new Projection<>(scope, spec, spec.shape().whole());
    }

    public static <T> Projection<T, Row> columns(Scope<T> scope, QuerySpec<T> spec, List<ColumnName> names) {
        return new Projection<>(scope, spec, spec.shape().rows(spec.columns(names, "select")));
    }

    public static <T, R> Projection<T, R> record(Scope<T> scope, QuerySpec<T> spec, Class<R> type) {
        return new Projection<>(scope, spec, spec.shape().records(type));
    }

    public Projection<T, R> offset(long rows) {
        return new Projection<>(scope, spec.offset(rows), view);
    }

    public Projection<T, R> limit(long rows) {
        return new Projection<>(scope, spec.limit(rows), view);
    }

    public Projection<T, Row> asRows() {
        return new Projection<>(scope, spec, spec.shape().rows(view.columns()));
    }

    public Schema schema() {
        return view.schema();
    }

    public QueryPlan explain() {
        return Execution.explain(scope, spec, view.columns());
    }

    public List<R> list() {
        return list("list", spec);
    }

    public Optional<R> first() {
        List<R> rows = list("first", spec.limit(1));
        return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(0));
    }

    private List<R> list(String operation, QuerySpec<T> query) {
        Execution<T> execution = start(operation, query);
        return finish(execution, execution.selection().rows());
    }

    public ResultPage<R> page() {
        Execution<T> execution = start("page", spec);
        if (!spec.callbacks().isEmpty()) {
            // One pass serves both the window and the total, so that no callback runs twice for a row.
            int[] all = execution.another(spec.withWindow(Window.ALL), false).rows();
            return new ResultPage<>(finish(execution, spec.window().slice(all)), all.length);
        }
        int[] rows = execution.selection().rows();
        boolean sawEnd = rows.length < spec.window().limit()
                && (rows.length > 0 || spec.window().offset() == 0);
        long total = sawEnd
                ? spec.window().offset() + rows.length
                : execution
                        .another(spec.withWindow(Window.ALL).inAnyOrder(), true)
                        .count();
        return new ResultPage<>(finish(execution, rows), total);
    }

    /** Returns the rows with a column's largest or smallest values. The query's own order, if any, breaks ties. */
    public List<R> extremes(int count, ColumnName name, boolean largest) {
        Arguments.notNegative(count, "number of rows");
        String operation = largest ? "top" : "bottom";
        int column = spec.shape().indexOf(name);
        List<SortKey> order = QuerySpec.concat(List.of(new SortKey(column, largest, false)), spec.order());
        CellFilter valued = new CellFilter(column, CellSet.ALL, false, Reach.BROAD, Operator.IS_NOT_NULL.label());
        if (spec.window().keepsAll()) {
            QuerySpec<T> query = spec.shape().codec(column).type().isNullable() ? spec.and(valued) : spec;
            return list(operation, query.withOrder(order).limit(count));
        }
        Execution<T> execution = start(operation, spec);
        Store store = execution.selection().store();
        int[] rows = Arrays.stream(execution.selection().rows())
                .filter(row -> valued.test(store, row))
                .sorted()
                .toArray();
        return finish(execution, Window.ALL.take(count).slice(new RowOrder(store, order).first(rows, count)));
    }

    public long count() {
        return count("count", spec);
    }

    public boolean exists() {
        return count("exists", spec.limit(1)) > 0;
    }

    private long count(String operation, QuerySpec<T> query) {
        // How many rows a window holds does not depend on which they are.
        Execution<T> execution = Execution.read(
                scope, query.withOrder(List.of()), new Execution.Request(operation, IntArrays.EMPTY_ARRAY, true));
        long count = execution.selection().count();
        execution.finish(count);
        return count;
    }

    /** Returns the number of rows. */
    public long forEach(Consumer<? super R> action) {
        Execution<T> execution = start("forEach", spec);
        long count = 0;
        for (Iterator<R> rows = new Rows(execution.selection()); rows.hasNext(); count++) {
            action.accept(rows.next());
        }
        execution.finish(count);
        return count;
    }

    public Iterator<R> iterator(String operation) {
        Execution<T> execution = start(operation, spec);
        execution.finish(0);
        return new Rows(execution.selection());
    }

    private Execution<T> start(String operation, QuerySpec<T> query) {
        return Execution.read(scope, query, new Execution.Request(operation, view.columns()));
    }

    @SuppressWarnings("unchecked")
    private List<R> finish(Execution<T> execution, int[] rows) {
        Object[] values = execution.selection().read(view, rows);
        execution.finish(rows.length);
        return (List<R>) Collections.unmodifiableList(Arrays.asList(values));
    }

    private final class Rows implements Iterator<R> {
        private final Selection<T> selection;
        private final Batch batch = new Batch();
        private @Nullable RowCursor cursor;
        private RowCells cells;

        Rows(Selection<T> selection) {
            this.selection = selection;
            this.cells = selection.cellsOf(view, batch);
        }

        @Override
        public boolean hasNext() {
            scope.checkOpen();
            if (!cells.hasNext() && scope.attempt(this::refill)) {
                cells = selection.cellsOf(view, batch);
            }
            return cells.hasNext();
        }

        private boolean refill() {
            cursor = cursor == null ? selection.cursor() : cursor;
            return cursor.next(batch);
        }

        @Override
        public R next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return selection.readNext(view, cells);
        }
    }
}
