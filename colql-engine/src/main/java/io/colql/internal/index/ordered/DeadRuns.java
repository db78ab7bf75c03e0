package io.colql.internal.index.ordered;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * What ordered reads have learnt of a build's deleted entries, so that the next need not pass over them again, as it would
 * at the head of a queue. For each block of entries it notes how many at either end are dead.
 *
 * <p>A note holds for each store that has at least as many deleted rows as the one in which it was made, since deletes
 * are never undone while the build is in use.
 */
final class DeadRuns {
    private static final int BLOCK = Build.FENCE_STEP;

    /** Two notes a block, each the deleted rows of its store and then the length of the run. Made on first need. */
    private volatile @Nullable AtomicLongArray notes;

    /** Returns a position from this one on, no further than the first that is live, nor than the end. */
    int skipForwards(int[] rows, Store store, int position, int end) {
        while (position < end) {
            int start = position - position % BLOCK;
            int past = start + deadAtEdge(rows, store, position / BLOCK, false);
            if (past <= position) {
                return position;
            }
            position = past;
        }
        return end;
    }

    /** Returns an end at or before this one, with only dead entries between them, and not before a low position. */
    int skipBackwards(int[] rows, Store store, int end, int low) {
        while (end > low) {
            int block = (end - 1) / BLOCK;
            int before = Math.min((block + 1) * BLOCK, rows.length) - deadAtEdge(rows, store, block, true);
            if (before >= end) {
                return end;
            }
            end = before;
        }
        return low;
    }

    private int deadAtEdge(int[] rows, Store store, int block, boolean atEnd) {
        AtomicLongArray known = notes;
        if (known == null) {
            known = new AtomicLongArray(2 * Layout.unitsFor(rows.length, BLOCK));
            notes = known;
        }
        int slot = 2 * block + (atEnd ? 1 : 0);
        long note = known.getOpaque(slot);
        int noted = note >>> Integer.SIZE <= store.deletedRows() ? (int) note : 0;
        int start = block * BLOCK;
        int size = Math.min(BLOCK, rows.length - start);
        int dead = noted;
        while (dead < size && !store.isLive(rows[atEnd ? start + size - 1 - dead : start + dead])) {
            dead++;
        }
        if (dead > noted && dead > (int) note && store.isPublished()) {
            known.setOpaque(slot, (long) store.deletedRows() << Integer.SIZE | dead);
        }
        return dead;
    }

    long bytes() {
        AtomicLongArray known = notes;
        return known == null ? 0 : HeapSize.ofArray(known.length(), Long.BYTES);
    }
}
