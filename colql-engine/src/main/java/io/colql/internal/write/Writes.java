package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.query.Execution;
import io.colql.internal.query.KeyLookups;
import io.colql.internal.query.QuerySpec;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Arguments;
import io.colql.internal.version.Draft;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The writing statements. Each checks its arguments within the write, so that a mistake dooms a transaction too. */
public final class Writes {
    private Writes() {}

    public static <T> long insert(WriteScope<T> scope, @Nullable Iterable<? extends T> rows) {
        return scope.write(draft -> appendAll(scope.shape(), draft.editor(), rows));
    }

    public static <T> long replace(WriteScope<T> scope, @Nullable Iterable<? extends T> rows) {
        return replaceWith(scope, editor -> appendAll(scope.shape(), editor, rows));
    }

    /** Replaces all rows with those that are added to an empty store. */
    public static <T> long replaceWith(WriteScope<T> scope, Consumer<StoreEditor> fill) {
        Shape<T> shape = scope.shape();
        return scope.replaceStore(() -> {
            StoreEditor editor = new StoreEditor(shape.table(), shape.emptyStore());
            fill.accept(editor);
            return editor.toStore();
        });
    }

    private static <T> long appendAll(Shape<T> shape, StoreEditor editor, @Nullable Iterable<? extends T> rows) {
        int first = editor.nextRow();
        for (T row : Arguments.present(rows, "rows")) {
            shape.append(editor, row);
        }
        return (long) editor.nextRow() - first;
    }

    public static <T> long upsert(WriteScope<T> scope, @Nullable Iterable<? extends T> rows) {
        return scope.write(draft -> {
            Upsert<T> upsert = new Upsert<>(scope.shape(), draft, onlyUniqueIndex(scope.shape(), draft.base()));
            long count = 0;
            for (T row : Arguments.present(rows, "rows")) {
                upsert.put(row);
                count++;
            }
            return count;
        });
    }

    public static <T> T upsertBy(WriteScope<T> scope, ColumnName column, T row, @Nullable BinaryOperator<T> merge) {
        Shape<T> shape = scope.shape();
        return scope.write(draft -> {
            Upsert<T> upsert = new Upsert<>(shape, draft, KeyLookups.indexOn(shape, draft.base(), column));
            int stored = upsert.merge(row, Arguments.present(merge, "merge function"));
            return shape.read(draft.editor().toStore(), stored);
        });
    }

    private static HashIndex onlyUniqueIndex(Shape<?> shape, Version version) {
        List<Index> unique =
                version.indexes().stream().filter(HashIndex.class::isInstance).toList();
        if (unique.size() != 1) {
            String detail = "expected exactly one unique index to upsert on, got " + unique.size()
                    + (unique.isEmpty() ? "" : "; name the column with upsertBy");
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, shape.table(), null, detail, null);
        }
        return (HashIndex) unique.get(0);
    }

    public static <T> long update(WriteScope<T> scope, QuerySpec<T> spec, Change<T> change) {
        return changeSelected(scope, spec, "update", change);
    }

    public static <T> long delete(WriteScope<T> scope, QuerySpec<T> spec) {
        return changeSelected(scope, spec, "delete", Writes::deleteRows);
    }

    public static <T> long updateBy(WriteScope<T> scope, ColumnName column, @Nullable Object key, Change<T> change) {
        return changeByKey(scope, column, key, "updateBy", change);
    }

    public static <T> long deleteBy(WriteScope<T> scope, ColumnName column, @Nullable Object key) {
        return changeByKey(scope, column, key, "deleteBy", Writes::deleteRows);
    }

    private static <T> long changeSelected(WriteScope<T> scope, QuerySpec<T> spec, String operation, Change<T> change) {
        record Done(Execution<?> execution, int rows) {}
        Done done = scope.write(draft -> {
            Execution.Request request = new Execution.Request(operation, IntArrays.EMPTY_ARRAY);
            Execution<T> execution =
                    Execution.write(scope, draft.base(), scope.isCommitted(), spec.inAnyOrder(), request);
            int[] rows = RowIds.distinct(
                    IntArrayList.wrap(execution.selection().rows()),
                    draft.base().store().rowLimit());
            execution.selection().countMaterialized(change.apply(scope.shape(), draft, rows));
            return new Done(execution, rows.length);
        });
        try {
            done.execution().finishWrite(done.rows());
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            // The write has taken effect, and throwing would say that it had not. Only its report is lost.
        }
        return done.rows();
    }

    private static <T> long changeByKey(
            WriteScope<T> scope, ColumnName column, @Nullable Object key, String operation, Change<T> change) {
        record Done(HashIndex index, int rows, int materialized) {}
        long start = KeyLookups.start(scope);
        Shape<T> shape = scope.shape();
        Done done = scope.write(draft -> {
            HashIndex index = KeyLookups.indexOn(shape, draft.base(), column);
            int row = KeyLookups.rowOf(shape, draft.base().store(), index, key);
            int[] rows = row < 0 ? IntArrays.EMPTY_ARRAY : new int[] {row};
            return new Done(index, rows.length, change.apply(shape, draft, rows));
        });
        try {
            KeyLookups.finish(scope, done.index(), operation, start, done.rows(), done.materialized());
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            // The write has taken effect, and throwing would say that it had not. Only its report is lost.
        }
        return done.rows();
    }

    @SuppressWarnings("UnusedVariable") // It is a Change.
    private static <T> int deleteRows(Shape<T> shape, Draft draft, int[] rows) {
        draft.editor().delete(rows);
        return 0;
    }
}
