package io.colql.internal.scan;

import io.colql.internal.util.Arguments;
import java.util.Arrays;

/**
 * The part of a result that is kept.
 *
 * @param applied whether an offset or a limit was asked for, even one that keeps everything
 */
public record Window(long offset, long limit, boolean applied) {
    public static final Window ALL = new Window(0, Long.MAX_VALUE, false);

    public Window skip(long rows) {
        return new Window(saturatedSum(offset, Arguments.notNegative(rows, "offset")), limit, true);
    }

    public Window take(long rows) {
        return new Window(offset, Math.min(limit, Arguments.notNegative(rows, "limit")), true);
    }

    /** Returns how many rows must be found to fill the window. */
    public long end() {
        return saturatedSum(offset, limit);
    }

    public boolean keepsAll() {
        return offset == 0 && limit == Long.MAX_VALUE;
    }

    /** Returns how many of a result's rows are kept. */
    public long sizeOf(long rows) {
        return Math.min(Math.max(0, rows - offset), limit);
    }

    public int[] slice(int[] rows) {
        int from = (int) Math.min(offset, rows.length);
        int size = (int) sizeOf(rows.length);
        return size == rows.length ? rows : Arrays.copyOfRange(rows, from, from + size);
    }

    /** Returns a cursor that asks the source for nothing once the window is full. */
    public RowCursor over(RowCursor source) {
        return keepsAll()
                ? source
                : new RowCursor() {
                    private long toSkip = offset;
                    private long toTake = limit;

                    @Override
                    public boolean next(Batch batch) {
                        while (toTake > 0 && source.next(batch)) {
                            int skip = (int) Math.min(toSkip, batch.size());
                            int take = (int) Math.min(toTake, batch.size() - skip);
                            toSkip -= skip;
                            toTake -= take;
                            if (take > 0) {
                                batch.slice(skip, take);
                                return true;
                            }
                        }
                        return false;
                    }
                };
    }

    private static long saturatedSum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
