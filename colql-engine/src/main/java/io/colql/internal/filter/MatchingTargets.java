package io.colql.internal.filter;

import io.colql.internal.compute.Gathered;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tests a look-up by testing the other table's rows once, with a scan, and keeping a bit for each. Until fetching
 * single values has cost about as much as that scan, it fetches them.
 */
final class MatchingTargets {
    /** Fetching one value costs about as much as scanning this many rows. */
    private static final int FETCH_COST = 16;

    private final CellCriterion criterion;
    private final Gathered lookup;
    private final AtomicLong rowsFetched = new AtomicLong();
    private volatile long @Nullable [] matches;

    MatchingTargets(CellCriterion criterion, Gathered lookup) {
        this.criterion = criterion;
        this.lookup = lookup;
    }

    /** Clears the rows that do not match; or returns false, having done nothing, if it is cheaper to fetch them. */
    boolean narrow(int page, long[] mask) {
        long[] bits = matches;
        if (bits == null) {
            if (rowsFetched.addAndGet(Masks.count(mask)) * FETCH_COST
                    <= lookup.targetStore().rowLimit()) {
                return false;
            }
            bits = scanTargets();
        }
        Frame frame = lookup.pointers().frameOf(page, mask);
        CellVector pointers = frame.read(lookup.pointers());
        long[] ids = pointers.cells();
        for (int word = 0, i = 0; word < mask.length; word++) {
            long kept = 0;
            for (long rest = mask[word]; rest != 0; rest &= rest - 1, i++) {
                // One word of bits comes before those of the rows, and its last is that of no row.
                long bit = bits[(int) (ids[i] >> 6) + 1] >>> ids[i] & 1;
                kept |= Long.lowestOneBit(rest) & -bit;
            }
            mask[word] = kept;
        }
        return true;
    }

    private synchronized long[] scanTargets() {
        long[] bits = matches;
        if (bits == null) {
            Store store = lookup.targetStore();
            CellFilter filter = criterion.on(lookup.target());
            bits = new long[1 + store.pageCount() * Layout.MASK_WORDS];
            bits[0] = criterion.matchesNull ? -1 : 0;
            long[] mask = Masks.forPage();
            for (int page = 0; page < store.pageCount(); page++) {
                if (filter.mayMatch(page)) {
                    store.liveRows(page, mask);
                    filter.narrow(page, mask);
                    System.arraycopy(mask, 0, bits, 1 + page * Layout.MASK_WORDS, mask.length);
                }
            }
            matches = bits;
        }
        return bits;
    }
}
