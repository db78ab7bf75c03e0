package io.colql.internal.scan;

import io.colql.internal.storage.Layout;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A query's rows, in order, cut into <b>runs</b> that can be read side by side. Where they are cut depends on neither
 * the plan nor the threads, so a floating sum that adds up each run, and then the runs, always comes out the same.
 *
 * @param ascending whether the rows come in the order of their ids
 * @param expectedRows at most how many there are, unless that is very many
 */
public record Runs(int count, IntFunction<RowCursor> cursors, int threads, boolean ascending, long expectedRows) {
    /** Expecting more rows than this makes no difference to how they are read. */
    public static final int MANY_ROWS = 1 << 19;

    public static Runs of(RowCursor rows, boolean ascending, long expectedRows) {
        return new Runs(1, run -> rows, 1, ascending, expectedRows);
    }

    /** Cuts a list of rows where a scan would be cut. */
    public static Runs ofAscending(int[] rows, int threads) {
        IntArrayList cuts = IntArrayList.of(0);
        for (int i = 1; i < rows.length; i++) {
            if (Layout.pageOf(rows[i]) / Layout.SEGMENT_PAGES != Layout.pageOf(rows[i - 1]) / Layout.SEGMENT_PAGES) {
                cuts.add(i);
            }
        }
        cuts.add(rows.length);
        return new Runs(
                cuts.size() - 1,
                cut -> new ListCursor(rows, cuts.getInt(cut), cuts.getInt(cut + 1)),
                threads,
                true,
                rows.length);
    }

    public int[] toArray() {
        return fold(RowCursor::drain, (all, more) -> {
                    all.addElements(all.size(), more.elements(), 0, more.size());
                    return all;
                })
                .toIntArray();
    }

    /** Reduces each run, and merges the results in order. A thread takes its runs in order too. */
    public <P> P fold(Function<RowCursor, P> reduce, BinaryOperator<P> merge) {
        return SegmentFold.run(count, threads, run -> reduce.apply(cursors.apply(run)), merge);
    }
}
