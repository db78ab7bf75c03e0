package io.colql.internal.execute;

import io.colql.QueryPlan;
import io.colql.ResultPage;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.CellCriterion;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.relation.Projections;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Window;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Lists;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query whose rows are read through a view, and the terminal operations that return or count those rows.
 *
 * @param <T> the table's rows
 * @param <R> the view's rows
 */
public record RowQuery<T, R>(Scope<T> scope, QuerySpec<T> spec, RowView<R> view) {
    public static <T> RowQuery<T, T> all(Scope<T> scope) {
        return new RowQuery<>(scope, QuerySpec.all(scope.shape()), scope.shape().whole());
    }

    public RowQuery<T, R> refine(UnaryOperator<QuerySpec<T>> refinement) {
        return new RowQuery<>(scope, refinement.apply(spec), view);
    }

    public RowQuery<T, Row> select(List<Term> terms) {
        return new RowQuery<>(scope, spec, Projections.rows(spec.shape(), terms));
    }

    public <S> RowQuery<T, S> select(Class<S> type, List<Term> computed) {
        return new RowQuery<>(scope, spec, Projections.records(spec.shape(), type, computed));
    }

    public RowQuery<T, R> offset(long rows) {
        return new RowQuery<>(scope, spec.offset(rows), view);
    }

    public RowQuery<T, R> limit(long rows) {
        return new RowQuery<>(scope, spec.limit(rows), view);
    }

    public RowQuery<T, Row> asRows() {
        return new RowQuery<>(scope, spec, RowView.ofRows(view.operands()));
    }

    public Schema schema() {
        return view.schema();
    }

    public QueryPlan explain() {
        return Explanation.of(scope, spec, view.operands());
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
        if (spec.window().limit() == 0) {
            return totalAlone();
        }
        Execution<T> execution = start("page", spec);
        if (!spec.callbacks().isEmpty() || spec.limitBy() != null) {
            Selection.Slice slice =
                    execution.another(spec.withWindow(Window.ALL), false).slice(spec.window());
            return new ResultPage<>(finish(execution, slice.rows()), slice.total());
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

    /** A page without rows is planned and reported as the count that it is. */
    private ResultPage<R> totalAlone() {
        Execution<T> execution =
                Execution.count(scope, spec.withWindow(Window.ALL).inAnyOrder(), "page");
        long total = execution.selection().count();
        execution.finish(0);
        return new ResultPage<>(List.of(), total);
    }

    /** Returns the rows with a column's largest or smallest values. The query's own order, if any, breaks ties. */
    public List<R> extremes(int count, Term term, boolean largest) {
        Arguments.notNegative(count, "number of rows");
        String operation = largest ? "top" : "bottom";
        Operand operand = term.bind(spec.shape());
        List<SortKey> order = Lists.concat(List.of(SortKey.of(operand, new Direction(largest, false))), spec.order());
        if (spec.keepsAllMatches()) {
            QuerySpec<T> query = operand.type().isNullable()
                    ? spec.and(CellCriterion.notNull(operand, Operator.IS_NOT_NULL.label()))
                    : spec;
            return list(operation, query.withOrder(order).limit(count));
        }
        Execution<T> execution = Execution.read(scope, spec, operation, view.operands(), List.of(operand));
        Evaluator evaluator = execution.selection().evaluator();
        CellSource cells = evaluator.cellsOf(operand);
        int[] selected = execution.selection().rows();
        Arrays.stream(selected).forEach(cells::check);
        int[] rows = Arrays.stream(selected)
                .filter(row -> !cells.isNull(row))
                .sorted()
                .toArray();
        return finish(
                execution,
                Window.ALL.take(count).slice(SortKey.open(order, evaluator).first(rows, count)));
    }

    public long count() {
        return count("count", spec);
    }

    public boolean exists() {
        return count("exists", spec.limit(1)) > 0;
    }

    private long count(String operation, QuerySpec<T> query) {
        // How many rows a window holds does not depend on which they are.
        Execution<T> execution = Execution.count(scope, query.withOrder(List.of()), operation);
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
        return Execution.read(scope, query, operation, view.operands());
    }

    @SuppressWarnings("unchecked")
    private List<R> finish(Execution<T> execution, int[] rows) {
        Limits.checkHeap(
                rows.length * view.rowBytes(), "list of rows", spec.shape().table());
        RowBuilder<R> builder = execution.selection().builder(view);
        builder.start(rows, rows.length);
        Object[] values = new Object[rows.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = builder.next();
        }
        execution.finish(rows.length);
        return (List<R>) Collections.unmodifiableList(Arrays.asList(values));
    }

    private final class Rows implements Iterator<R> {
        private final Selection<T> selection;
        private final RowBuilder<R> rows;
        private final Batch batch = new Batch();
        private final Guarded<Rows> guarded = new Guarded<>(scope, this);
        private @Nullable RowCursor cursor;

        Rows(Selection<T> selection) {
            this.selection = selection;
            this.rows = selection.builder(view);
        }

        @Override
        public boolean hasNext() {
            scope.checkOpen();
            return guarded.run(Rows::advance);
        }

        private boolean advance() {
            cursor = cursor == null ? selection.cursor() : cursor;
            return rows.hasNext(cursor, batch);
        }

        @Override
        public R next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            if (selection.evaluator().readsOtherTables()) {
                selection.evaluator().allowance().forgetResults();
            }
            return guarded.run(iterator -> iterator.rows.next());
        }
    }
}
