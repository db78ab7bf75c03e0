package io.colql.internal.index.ordered;

import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Yields some of a build's rows in the order of one part of its key, and each <b>run</b> of ties on that in the order of the
 * next parts. Rows that tie on all of those go forwards. It skips long runs of deleted rows, but not every one.
 */
final class BuildOrder {
    private final Course course;
    private final Build build;
    private final int key;
    private final CellOrder part;
    private final Direction direction;

    /** Whether the entries of a run are in the query's order as they lie. */
    private final boolean runsAreInOrder;

    /** The entries that are not yet begun: those that are not null in the part, and those that are. */
    private int low;

    private int high;
    private int firstNull;
    private final int endOfNulls;

    /** The place to begin behind, until the first run is begun. */
    private @Nullable Keyset start;

    private @Nullable BuildOrder run;
    private int position;
    private int end;

    /**
     * What to read, and in which order.
     *
     * @param firstPart the part that the first sort key orders by
     * @param keys the first keys of a query's order, which the parts from that one on have
     * @param settlesTies whether rows that tie on those are in the query's order too, which is that of their ids
     */
    record Course(Build build, Store store, int firstPart, List<SortKey> keys, boolean settlesTies) {}

    /** Takes entries that agree on the sort keys before this one, as the start does if there is one. */
    BuildOrder(Course course, int key, WalkAccess.Entries entries, @Nullable Keyset start) {
        this.course = course;
        this.build = course.build();
        this.key = key;
        this.part = build.keys().order().keys().get(course.firstPart() + key);
        this.direction = course.keys().get(key).direction();
        this.start = start;
        this.low = entries.low();
        this.high = entries.high();
        this.firstNull = entries.firstNull();
        this.endOfNulls = entries.end();
        boolean inOrder = course.settlesTies();
        for (int later = key + 1; later < course.keys().size(); later++) {
            inOrder &= course.keys().get(later).direction().equals(Direction.ASCENDING);
        }
        this.runsAreInOrder = inOrder;
        // The query's own bounds have already placed the first key.
        if (start != null && key > 0) {
            skipTo(start.reaching(key, part.cells(), true));
        }
    }

    private void skipTo(Filter reaches) {
        if (direction.descending()) {
            high = build.firstWhere(low, high, row -> !reaches.test(row));
        } else {
            low = build.firstWhere(low, high, reaches::test);
        }
        if (firstNull < endOfNulls && !reaches.test(build.rows()[firstNull])) {
            firstNull = endOfNulls;
        }
    }

    /** Returns the next row, or -1. */
    int next() {
        while (true) {
            int row = run == null ? -1 : run.next();
            if (row >= 0) {
                return row;
            }
            run = null;
            if (skipDead() < end) {
                return build.rows()[position++];
            }
            if (!takeEntries()) {
                return -1;
            }
            if (end - position > 1 && (start != null || !runsAreInOrder)) {
                enterRun();
            }
            start = null;
        }
    }

    /** Returns about how many entries are yet to come that tie with the last one, unless the course settles ties. */
    int tiesLeft() {
        return run == null ? end - position : run.tiesLeft();
    }

    /** Takes the next run, or all that are left if they are in the query's order as they lie. */
    private boolean takeEntries() {
        if (firstNull < endOfNulls && (direction.nullsFirst() || low == high)) {
            position = firstNull;
            end = endOfNulls;
            firstNull = endOfNulls;
        } else if (low == high) {
            return false;
        } else if (direction.descending()) {
            end = isDead(high - 1) ? build.deadRuns().skipBackwards(build.rows(), course.store(), high, low) : high;
            position = end > low ? lastTie(end - 1, low) : low;
            high = position;
        } else {
            position = isDead(low) ? build.deadRuns().skipForwards(build.rows(), course.store(), low, high) : low;
            end = position == high || (start == null && runsAreInOrder) ? high : lastTie(position, high - 1) + 1;
            low = end;
        }
        return true;
    }

    private void enterRun() {
        Keyset within =
                start != null && !start.reaching(key, part.cells(), false).test(build.rows()[position]) ? start : null;
        if (key + 1 < course.keys().size()) {
            int nulls = build.firstNull(course.firstPart() + key + 1, position, end);
            run = new BuildOrder(course, key + 1, new WalkAccess.Entries(position, nulls, nulls, end), within);
            position = end;
        } else if (within != null && course.settlesTies()) {
            position = build.firstWhere(position, end, row -> row >= within.firstTiedRow());
        }
    }

    private int skipDead() {
        if (position < end && isDead(position)) {
            position = build.deadRuns().skipForwards(build.rows(), course.store(), position, end);
        }
        return position;
    }

    private boolean isDead(int entry) {
        return !course.store().isLive(build.rows()[entry]);
    }

    /** Returns the farthest entry, up to a limit on either side, that ties with one. Strides grow, since most runs are short. */
    private int lastTie(int entry, int limit) {
        long value = keyAt(entry);
        int way = limit < entry ? -1 : 1;
        int room = Math.abs(limit - entry);
        int tied = 0;
        int stride = 1;
        for (; stride <= room - tied && ties(entry + way * (tied + stride), value); stride *= 2) {
            tied += stride;
        }
        for (stride /= 2; stride > 0; stride /= 2) {
            tied += stride <= room - tied && ties(entry + way * (tied + stride), value) ? stride : 0;
        }
        return entry + way * tied;
    }

    private long keyAt(int entry) {
        return part.cells().key(build.rows()[entry]);
    }

    private boolean ties(int entry, long value) {
        return part.collation().compare(part.cells(), keyAt(entry), value) == 0;
    }
}
