package io.colql.internal.write;

import io.colql.internal.execute.Execution;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.Selection;
import io.colql.internal.expression.Term;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.report.LockWait;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Arguments;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The statements behind a table's writing methods. Each is run at once, and returns its number of rows. */
public final class Statements {
    private Statements() {}

    public static <T> long insert(WriteScope<T> scope, Iterable<? extends T> rows) {
        return run(scope, "insert", draft -> appendAll(scope.shape(), draft.editor(), rows));
    }

    private static long run(WriteScope<?> scope, String operation, Statement change) {
        return scope.execute(Statement.unplanned(scope.context().monitor(), operation, change));
    }

    public static <T> long replace(WriteScope<T> scope, Iterable<? extends T> rows) {
        return scope.replaceRows(editor -> {
            KeptRows kept = new KeptRows(scope.shape(), scope.context().retention(), editor, false);
            for (T row : Arguments.present(rows, "rows")) {
                scope.shape().append(kept.editor(), row);
                kept.rowAdded();
            }
            kept.finish();
        });
    }

    private static <T> long appendAll(Shape<T> shape, StoreEditor editor, Iterable<? extends T> rows) {
        int first = editor.nextRow();
        for (T row : Arguments.present(rows, "rows")) {
            shape.append(editor, row);
        }
        return (long) editor.nextRow() - first;
    }

    public static <T> long upsert(WriteScope<T> scope, Iterable<? extends T> rows) {
        return run(scope, "upsert", draft -> {
            KeyedEditor<T> editor =
                    new KeyedEditor<>(scope.shape(), draft, RowKey.tableKey(scope.shape(), draft.version()));
            long count = 0;
            for (T row : Arguments.present(rows, "rows")) {
                editor.upsert(row);
                count++;
            }
            return count;
        });
    }

    /** Returns the row as it was stored. */
    public static <T> T upsertBy(WriteScope<T> scope, Term column, T row, BinaryOperator<T> merge) {
        Shape<T> shape = scope.shape();
        List<T> stored = new ArrayList<>(1);
        run(scope, "upsertBy", draft -> {
            KeyedEditor<T> editor = new KeyedEditor<>(shape, draft, RowKey.indexOn(column, shape, draft.version()));
            int id = editor.merge(row, Arguments.present(merge, "merge function"));
            stored.add(shape.read(draft.editor().toStore(), id));
            return 1;
        });
        return stored.get(0);
    }

    /** Edits the rows that a query selects. */
    public static <T> long edit(WriteScope<T> scope, String operation, QuerySpec<T> spec, RowEdit<T> edit) {
        long start = scope.context().monitor().nanos();
        return scope.execute(new Statement() {
            private @Nullable Execution<T> execution;

            @Override
            public long apply(Draft draft) {
                execution = Execution.write(
                        scope,
                        draft.version(),
                        scope.isCommitted(),
                        spec.inAnyOrder(),
                        operation,
                        start,
                        edit.operands(scope.shape()));
                Selection<T> selection = execution.selection();
                int[] rows = RowIds.distinct(
                        IntArrayList.wrap(selection.rows()),
                        draft.version().store().rowLimit());
                selection.countMaterialized(edit.apply(scope.shape(), draft, rows, selection.evaluator()));
                return rows.length;
            }

            @Override
            public void report(long rows, LockWait wait) {
                Objects.requireNonNull(execution).finishWrite(rows, wait);
            }
        });
    }

    /** Edits the row with a key, if there is one. */
    public static <T> long edit(WriteScope<T> scope, String operation, RowKey key, RowEdit<T> edit) {
        QueryMonitor monitor = scope.context().monitor();
        long start = monitor.nanos();
        return scope.execute(new Statement() {
            private @Nullable HashIndex index;
            private int materialized;

            @Override
            public long apply(Draft draft) {
                index = key.indexIn(scope.shape(), draft.version());
                int row = key.rowIn(scope.shape(), draft.version(), index);
                int[] rows = row < 0 ? IntArrays.EMPTY_ARRAY : new int[] {row};
                materialized = edit.apply(
                        scope.shape(),
                        draft,
                        rows,
                        new Evaluator(draft.version().store()));
                return rows.length;
            }

            @Override
            public void report(long rows, LockWait wait) {
                monitor.reportByKey(Objects.requireNonNull(index), operation, start, wait, rows, materialized);
            }
        });
    }
}
