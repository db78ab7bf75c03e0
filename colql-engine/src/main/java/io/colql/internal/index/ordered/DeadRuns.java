package io.colql.internal.index.ordered;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * What ordered reads have learnt of a build's deleted entries, so that the next need not pass over them again, as it would
 * at the head of a queue. For each block of entries it notes how far the dead ones reach from either edge, through
 * the block and perhaps on.
 *
 * <p>A note holds for each store that has at least as many deleted rows as the one in which it was made, since deletes
 * are never undone while the build is in use.
 */
final class DeadRuns {
    private static final int BLOCK = Build.FENCE_STEP;

    /** Two notes a block, each the deleted rows of its store and then the length of the run. Made on first need. */
    private volatile @Nullable AtomicLongArray notes;

    /** Returns a position from this one on, no further than the first that is live, nor than the end. */
    int skipForwards(int[] rows, Store store, int from, int end) {
        int position = from;
        while (position < end) {
            int block = position / BLOCK;
            int past = block * BLOCK + deadAtEdge(rows, store, block, false);
            if (past <= position) {
                break;
            }
            position = past;
        }
        if (position > from) {
            note(rows, store, slotOf(from / BLOCK, false), position - from / BLOCK * BLOCK);
        }
        return Math.min(position, end);
    }

    /** Returns an end at or before this one, with only dead entries between them, and not before a low position. */
    int skipBackwards(int[] rows, Store store, int from, int low) {
        int end = from;
        while (end > low) {
            int block = (end - 1) / BLOCK;
            int before = endOf(rows, block) - deadAtEdge(rows, store, block, true);
            if (before >= end) {
                break;
            }
            end = before;
        }
        if (end < from) {
            note(rows, store, slotOf((from - 1) / BLOCK, true), endOf(rows, (from - 1) / BLOCK) - end);
        }
        return Math.max(end, low);
    }

    /** Returns how many entries are known to be dead from one edge of a block on: all that it has there, or more. */
    private int deadAtEdge(int[] rows, Store store, int block, boolean atEnd) {
        long note = notesOf(rows).getOpaque(slotOf(block, atEnd));
        int dead = note >>> Integer.SIZE <= store.deletedRows() ? (int) note : 0;
        int start = block * BLOCK;
        int end = endOf(rows, block);
        while (dead < end - start && !store.isLive(rows[atEnd ? end - 1 - dead : start + dead])) {
            dead++;
        }
        note(rows, store, slotOf(block, atEnd), dead);
        return dead;
    }

    private void note(int[] rows, Store store, int slot, int dead) {
        AtomicLongArray known = notesOf(rows);
        if (dead > (int) known.getOpaque(slot) && store.isPublished()) {
            known.setOpaque(slot, (long) store.deletedRows() << Integer.SIZE | dead);
        }
    }

    private AtomicLongArray notesOf(int[] rows) {
        AtomicLongArray known = notes;
        if (known == null) {
            known = new AtomicLongArray(2 * Layout.unitsFor(rows.length, BLOCK));
            notes = known;
        }
        return known;
    }

    private static int slotOf(int block, boolean atEnd) {
        return 2 * block + (atEnd ? 1 : 0);
    }

    private static int endOf(int[] rows, int block) {
        return Math.min((block + 1) * BLOCK, rows.length);
    }

    long bytes() {
        AtomicLongArray known = notes;
        return known == null ? 0 : HeapSize.ofArray(known.length(), Long.BYTES);
    }
}
