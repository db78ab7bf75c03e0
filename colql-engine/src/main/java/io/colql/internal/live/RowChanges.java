package io.colql.internal.live;

import io.colql.internal.row.Shape;
import io.colql.internal.write.Commit;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Arrays;
import java.util.function.IntPredicate;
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

    /** Returns the changes from some rows of a result before a commit to those after it. */
    static <T> RowChanges<T> between(Shape<T> shape, Commit commit, int[] before, int[] after, IntPredicate differs) {
        IntOpenHashSet was = new IntOpenHashSet(before);
        IntOpenHashSet is = new IntOpenHashSet(after);
        int[] updated = only(after, row -> was.contains(row) && differs.test(row));
        Arrays.sort(updated);
        return new RowChanges<>(
                shape,
                commit,
                only(before, row -> !is.contains(row)),
                updated,
                only(after, row -> !was.contains(row)),
                null);
    }

    private static int[] only(int[] rows, IntPredicate test) {
        IntArrayList kept = new IntArrayList();
        for (int row : rows) {
            if (test.test(row)) {
                kept.add(row);
            }
        }
        return kept.toIntArray();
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
