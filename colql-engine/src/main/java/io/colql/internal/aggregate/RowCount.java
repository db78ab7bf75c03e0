package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import org.jspecify.annotations.Nullable;

/** Counts rows, which the grouping does for every group anyway. */
final class RowCount implements Accumulator {
    @Override
    public void grow(int groups) {}

    @Override
    public void add(Batch batch, int @Nullable [] groups) {}

    @Override
    public void merge(Accumulator later, int[] mapping) {}

    @Override
    public Object result(int group, long rows) {
        return rows;
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        return Long.compare(leftRows, rightRows);
    }
}
