package io.colql.internal.search;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of row ids, as a mask for each page that has any. So a few rows cost little, and a scan can use the masks. */
final class RowSet {
    private static final int OVERSHOOT = 3;

    private final long[] @Nullable [] masks;

    RowSet(int rowLimit) {
        this.masks = new long[Layout.unitsFor(rowLimit, Layout.PAGE_ROWS)][];
    }

    private RowSet(long[] @Nullable [] masks) {
        this.masks = masks;
    }

    static RowSet of(int[] rows, int from, int to, int rowLimit) {
        RowSet set = new RowSet(rowLimit);
        for (int i = from; i < to; i++) {
            set.add(rows[i]);
        }
        return set;
    }

    static RowSet deletedIn(Store store) {
        RowSet set = new RowSet(store.rowLimit());
        for (int page = 0; store.deletedRows() > 0 && page < store.pageCount(); page++) {
            long[] mask = Masks.forPage();
            set.masks[page] = store.deletedRows(page, mask) ? mask : null;
        }
        return set;
    }

    /** Returns a page's mask, or null if it never had a row there. */
    long @Nullable [] mask(int page) {
        return page < masks.length ? masks[page] : null;
    }

    private long[] ownMask(int page) {
        long[] mask = masks[page];
        if (mask == null) {
            mask = Masks.forPage();
            masks[page] = mask;
        }
        return mask;
    }

    boolean has(int row) {
        long[] mask = mask(Layout.pageOf(row));
        return mask != null && Masks.get(mask, Layout.offsetOf(row));
    }

    /** Returns 1 if it has a row and 0 if not, for loops in which a branch on that would be a guess. */
    long bit(int row) {
        long[] mask = mask(Layout.pageOf(row));
        return mask == null ? 0 : mask[Layout.offsetOf(row) / Long.SIZE] >>> row & 1;
    }

    void add(int row) {
        Masks.set(ownMask(Layout.pageOf(row)), Layout.offsetOf(row));
    }

    /** Adds another set's rows: only those {@code within} a third, and none that is {@code hidden}. */
    void addAll(RowSet rows, @Nullable RowSet within, @Nullable RowSet hidden) {
        long[] added = Masks.forPage();
        for (int page = 0; page < rows.masks.length; page++) {
            long[] offered = rows.masks[page];
            long[] allowed = within == null ? offered : within.mask(page);
            if (offered != null && allowed != null) {
                System.arraycopy(offered, 0, added, 0, added.length);
                Masks.and(added, allowed);
                long[] unwanted = hidden == null ? null : hidden.mask(page);
                if (unwanted != null) {
                    Masks.andNot(added, unwanted);
                }
                Masks.or(ownMask(page), added);
            }
        }
    }

    void removeAll(RowSet rows) {
        for (int page = 0; page < masks.length; page++) {
            long[] mask = masks[page];
            long[] removed = rows.mask(page);
            if (mask != null && removed != null) {
                Masks.andNot(mask, removed);
            }
        }
    }

    void removeDeleted(Store store) {
        long[] live = Masks.forPage();
        for (int page = 0; store.deletedRows() > 0 && page < masks.length; page++) {
            long[] mask = masks[page];
            if (mask != null) {
                store.liveRows(page, live);
                Masks.and(mask, live);
            }
        }
    }

    /** Returns the rows of both. It shares masks with them, so none of the three may change afterwards. */
    RowSet union(RowSet other) {
        long[] @Nullable [] both = Arrays.copyOf(masks, Math.max(masks.length, other.masks.length));
        for (int page = 0; page < other.masks.length; page++) {
            long[] own = both[page];
            long[] more = other.masks[page];
            if (own != null && more != null) {
                more = more.clone();
                Masks.or(more, own);
            }
            both[page] = more == null ? own : more;
        }
        return new RowSet(both);
    }

    /** Returns the rows, ascending, given how many they are. */
    int[] toArray(int size) {
        int[] rows = new int[size];
        for (int page = 0, count = 0; count < size; page++) {
            long[] mask = masks[page];
            if (mask != null) {
                // The quick way writes a few elements past a page's rows, so the last rows go the plain way.
                boolean hasRoom = count + Masks.count(mask) + OVERSHOOT <= size;
                int first = Layout.firstRowOf(page);
                count = hasRoom ? positions(mask, first, rows, count) : Masks.positions(mask, first, rows, count);
            }
        }
        return rows;
    }

    /** Takes a few bits of each word, set or not, since a loop that ended with the bits would mostly be mispredicted. */
    private static int positions(long[] mask, int first, int[] out, int count) {
        for (int word = 0; word < mask.length; word++) {
            long rest = mask[word];
            int at = count;
            count += Long.bitCount(rest);
            do {
                for (int i = 0; i < OVERSHOOT; i++) {
                    out[at + i] = first + word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                    rest &= rest - 1;
                }
                at += OVERSHOOT;
            } while (rest != 0);
        }
        return count;
    }

    int size() {
        int size = 0;
        for (long[] mask : masks) {
            size += mask == null ? 0 : Masks.count(mask);
        }
        return size;
    }

    /** Returns the heap of some sets, counting a shared mask once. */
    static long bytes(List<RowSet> sets) {
        return sets.stream()
                        .mapToLong(set -> HeapSize.ofArray(set.masks.length, HeapSize.REFERENCE))
                        .sum()
                + sets.stream()
                        .flatMap(set -> Arrays.stream(set.masks))
                        .distinct()
                        .mapToLong(HeapSize::of)
                        .sum();
    }
}
