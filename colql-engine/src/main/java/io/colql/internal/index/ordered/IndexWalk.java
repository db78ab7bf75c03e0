package io.colql.internal.index.ordered;

import io.colql.internal.index.RowKeys;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Yields a query's rows in order from a sorted index. It skips the build's dead and moved entries, and merges the
 * moved and appended rows in. If it passes over more entries than a scan would have cost, it hands over to a sort,
 * which yields the same order and so can take up where it left off.
 */
final class IndexWalk implements RowCursor {
    private static final int LARGEST_BATCH = 1024;
    private static final int END = -1;

    private final Scan scan;
    private final RowOrder order;
    private final OrderedIndex index;
    private final RowKeys current;
    private final BuildOrder.Course course;
    private final BuildOrder entries;
    private final int[] patch;
    private final Supplier<int[]> sortInstead;
    private final IntArrayList ready = new IntArrayList();
    private final long needed;

    private @Nullable RowCursor successor;
    private long patience;
    private int fromBuild;
    private int patchPosition;
    private int yielded;
    private int visited;

    IndexWalk(
            OrderedIndex index,
            BuildOrder entries,
            BuildOrder.Course course,
            Scan scan,
            RowOrder order,
            long needed,
            Supplier<int[]> sortInstead) {
        Store store = scan.store();
        this.scan = scan;
        this.order = order;
        this.index = index;
        this.current = index.log().size() == 0
                ? index.requireBuild().keys()
                : index.key().in(store);
        this.entries = entries;
        this.course = course;
        this.needed = needed;
        this.patch = index.patchSize(store) == 0 ? IntArrays.EMPTY_ARRAY : order.first(patchRows(index, scan), needed);
        this.sortInstead = sortInstead;
        this.patience = Math.max(4L * Tuning.FEW_CANDIDATES, store.liveRows() / (2 * Tuning.CANDIDATE_COST));
        this.fromBuild = nextFromBuild();
    }

    private static int[] patchRows(OrderedIndex index, Scan scan) {
        IntArrayList rows = new IntArrayList();
        int[] moved = index.movedRows(scan.store());
        for (int row : moved) {
            if (scan.matches(row)) {
                rows.add(row);
            }
        }
        scan.countScanned(moved.length);
        scan.addMatchesFrom(index.requireBuild().rowLimit(), rows);
        return rows.toIntArray();
    }

    @Override
    public boolean next(Batch batch) {
        if (successor != null) {
            return successor.next(batch);
        }
        // Batches grow, so that a stream which stops early has read little.
        long wanted = Math.min(needed - yielded, Math.min(LARGEST_BATCH, Math.max(16, yielded)));
        ready.clear();
        while (ready.size() < wanted && patience >= 0 && peek() != END) {
            takeNext();
        }
        scan.countScanned(visited);
        visited = 0;
        if (patience < 0) {
            int[] sorted = sortInstead.get();
            successor = new ListCursor(sorted, yielded, sorted.length);
            return successor.next(batch);
        }
        yielded += ready.size();
        batch.selectRows(ready.elements(), 0, ready.size());
        return !ready.isEmpty();
    }

    /** Takes one row or, if the index breaks ties in another way, all rows that tie on the keys that it has. */
    private void takeNext() {
        int first = take();
        if (course.settlesTies()) {
            ready.add(first);
            return;
        }
        if (entries.tiesLeft() > patience && fromBuild != END && tie(first, fromBuild)) {
            patience = -1;
            return;
        }
        IntArrayList ties = IntArrayList.of(first);
        while (peek() != END && tie(first, peek()) && --patience >= 0) {
            ties.add(take());
        }
        int[] rows = ties.toIntArray();
        Arrays.sort(rows);
        ready.addElements(ready.size(), order.first(rows, needed - yielded - ready.size()));
    }

    private boolean tie(int left, int right) {
        for (int key = 0; key < course.keys().size(); key++) {
            if (order.keys().get(key).compare(left, right) != 0) {
                return false;
            }
        }
        return true;
    }

    private int peek() {
        if (patchPosition == patch.length) {
            return fromBuild;
        }
        int patched = patch[patchPosition];
        return fromBuild != END && order.compare(fromBuild, patched) < 0 ? fromBuild : patched;
    }

    private int take() {
        int row = peek();
        if (row == fromBuild) {
            fromBuild = nextFromBuild();
        } else {
            patchPosition++;
        }
        return row;
    }

    private int nextFromBuild() {
        for (int row = entries.next(); row != END && patience >= 0; row = entries.next(), patience--) {
            visited++;
            if (scan.matches(row)
                    && (index.log().size() == 0 || index.requireBuild().keys().isUnchangedIn(current, row))) {
                return row;
            }
        }
        return END;
    }
}
