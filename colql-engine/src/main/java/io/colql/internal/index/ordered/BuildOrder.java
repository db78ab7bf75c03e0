package io.colql.internal.index.ordered;

import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.Store;

/** Yields some of a build's rows in the order of one part of its key. Rows that tie on it always go forwards.
 * It skips long runs of deleted rows, but not every one. */
final class BuildOrder {
    private final Build build;
    private final Store store;
    private final CellOrder part;
    private final Direction direction;
    private final WalkAccess.Entries entries;

    /** The end of the entries that are not null and not yet begun. */
    private int high;

    private boolean nullsPending = true;
    private int position;
    private int end;

    BuildOrder(Build build, Store store, int part, Direction direction, WalkAccess.Entries entries) {
        this.build = build;
        this.store = store;
        this.part = build.keys().order().keys().get(part);
        this.direction = direction;
        this.entries = entries;
        this.high = entries.high();
    }

    /** Returns the next row, or -1. */
    int next() {
        while (skipDead() == end) {
            if (nullsPending && (direction.nullsFirst() || high == entries.low())) {
                nullsPending = false;
                position = entries.firstNull();
                end = entries.end();
            } else if (high > entries.low()) {
                end = direction.descending() && isDead(high - 1)
                        ? build.deadRuns().skipBackwards(build.rows(), store, high, entries.low())
                        : high;
                high = direction.descending() && end > entries.low() ? startOfTies(end - 1) : entries.low();
                position = high;
            } else {
                return -1;
            }
        }
        return build.rows()[position++];
    }

    private int skipDead() {
        if (position < end && isDead(position)) {
            position = build.deadRuns().skipForwards(build.rows(), store, position, end);
        }
        return position;
    }

    private boolean isDead(int entry) {
        return !store.isLive(build.rows()[entry]);
    }

    /** Steps back in ever longer strides, since most runs of ties are short. */
    private int startOfTies(int last) {
        long key = keyAt(last);
        int start = last;
        int stride = 1;
        while (start - stride >= entries.low() && tie(keyAt(start - stride), key)) {
            start -= stride;
            stride *= 2;
        }
        return stride == 1
                ? start
                : build.firstWhere(
                        Math.max(start - stride + 1, entries.low()),
                        start,
                        row -> tie(part.cells().key(row), key));
    }

    private long keyAt(int entry) {
        return part.cells().key(build.rows()[entry]);
    }

    private boolean tie(long left, long right) {
        return part.collation().compare(part.cells(), left, right) == 0;
    }
}
