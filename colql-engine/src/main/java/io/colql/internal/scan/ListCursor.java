package io.colql.internal.scan;

import io.colql.internal.storage.Layout;

/** Yields a stretch of a list of rows. */
public final class ListCursor implements RowCursor {
    private final int[] rows;
    private final int to;
    private int next;

    public ListCursor(int[] rows, int from, int to) {
        this.rows = rows;
        this.next = Math.min(from, to);
        this.to = to;
    }

    public ListCursor(int[] rows) {
        this(rows, 0, rows.length);
    }

    @Override
    public boolean next(Batch batch) {
        int count = Math.min(to - next, Layout.PAGE_ROWS);
        batch.selectRows(rows, next, next + count);
        next += count;
        return count > 0;
    }
}
