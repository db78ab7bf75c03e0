package io.colql.internal.live;

import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.Selection;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import io.colql.internal.write.Commit;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows that left a result with one commit, those that changed within it, and those that entered it. After a reset
 * all rows count as entering.
 *
 * @param failure what the query threw, in which case it is a reset with no rows
 */
public record RowChanges<T>(
        Shape<T> shape,
        Commit commit,
        int[] left,
        int[] updated,
        int[] entered,
        @Nullable RuntimeException failure) {
    static <T> RowChanges<T> failed(Shape<T> shape, Commit reset, RuntimeException failure) {
        int[] none = IntArrays.EMPTY_ARRAY;
        return new RowChanges<>(shape, reset, none, none, none, failure);
    }

    /** Finds the changes to a query's result. */
    static <T> RowChanges<T> of(Scope<T> table, QuerySpec<T> query, Commit commit) {
        if (commit.isReset()) {
            return new RowChanges<>(
                    query.shape(),
                    commit,
                    IntArrays.EMPTY_ARRAY,
                    IntArrays.EMPTY_ARRAY,
                    resultIn(table, query, commit.after()),
                    null);
        }
        int[] updated = Arrays.stream(commit.updatedRows())
                .filter(row -> differs(commit, row))
                .toArray();
        // Unless rows can push each other out of the result, only those that were written need a test.
        boolean rowByRow = query.keepsAllMatches() && query.anchor() == null;
        int[] before =
                rowByRow ? matching(query, commit.before(), commit.oldRows()) : resultIn(table, query, commit.before());
        int[] after =
                rowByRow ? matching(query, commit.after(), commit.newRows()) : resultIn(table, query, commit.after());
        IntOpenHashSet was = new IntOpenHashSet(before);
        IntOpenHashSet is = new IntOpenHashSet(after);
        return new RowChanges<>(
                query.shape(),
                commit,
                Arrays.stream(before).filter(row -> !is.contains(row)).toArray(),
                Arrays.stream(updated)
                        .filter(row -> was.contains(row) && is.contains(row))
                        .toArray(),
                Arrays.stream(after).filter(row -> !was.contains(row)).toArray(),
                null);
    }

    private static <T> int[] resultIn(Scope<T> table, QuerySpec<T> query, Version version) {
        return Selection.of(table, version, query).rows();
    }

    private static <T> int[] matching(QuerySpec<T> query, Version version, int[] rows) {
        Store store = version.store();
        Evaluator evaluator = new Evaluator(store);
        Filter filter = query.criterion().resolve(evaluator);
        Overflows overflows = query.overflows(filter, evaluator);
        if (overflows.arePossible()) {
            overflows.check(store, rows, row -> query.callbacksAccept(store, row));
        }
        int[] matches = new Scan(store, filter).matchesAmong(rows);
        return query.callbacks().isEmpty()
                ? matches
                : Arrays.stream(matches)
                        .filter(row -> query.callbacksAccept(store, row))
                        .toArray();
    }

    /** Returns false for a row that was changed and changed back. */
    private static boolean differs(Commit commit, int row) {
        for (int column = 0; column < commit.before().store().columnCount(); column++) {
            ColumnData then = commit.before().store().column(column);
            ColumnData now = commit.after().store().column(column);
            boolean bothNull = then.isNull(row) && now.isNull(row);
            if (!bothNull
                    && (then.isNull(row) != now.isNull(row)
                            || then.cell(row) != now.cell(row)
                            || then.detail(row) != now.detail(row))) {
                return true;
            }
        }
        return false;
    }

    public int size() {
        return left.length + updated.length + entered.length;
    }

    /** Builds a change's row as it was, or returns null if it entered. */
    public @Nullable T before(int change) {
        if (change >= left.length + updated.length) {
            return null;
        }
        return shape.read(commit.before().store(), change < left.length ? left[change] : updated[change - left.length]);
    }

    /** Builds a change's row as it is, or returns null if it left. */
    public @Nullable T after(int change) {
        int position = change - left.length;
        if (position < 0) {
            return null;
        }
        return shape.read(
                commit.after().store(),
                position < updated.length ? updated[position] : entered[position - updated.length]);
    }
}
