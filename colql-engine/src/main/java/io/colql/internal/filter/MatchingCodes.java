package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * A bit for each value of a large pool that passes a test. The bits are worked out from the first code on, only
 * as far as a scan needs, by whichever of its threads gets there first.
 */
final class MatchingCodes {
    private static final int SLICE = Layout.PAGE_ROWS;

    private final ValuePool pool;
    private final BytesPredicate matcher;
    private final long[] bits;
    private final CellProbe probe;
    private final AtomicInteger nextSlice = new AtomicInteger();
    private final AtomicIntegerArray done;
    /** All slices before this one are done. A race may set it back, which only repeats a check. */
    private volatile int settled;

    MatchingCodes(ValuePool pool, BytesPredicate matcher) {
        this.pool = pool;
        this.matcher = matcher;
        this.bits = new long[HashCommon.nextPowerOfTwo(Layout.unitsFor(pool.size(), Long.SIZE))];
        this.probe = CellProbe.over(bits);
        this.done = new AtomicIntegerArray(Layout.unitsFor(pool.size(), SLICE));
    }

    /** Returns a code below which every value is tested. */
    long tested() {
        return (long) settled * SLICE;
    }

    /** Clears those of the mask's {@code count} rows, none of them null, whose value does not pass. */
    void narrow(Page page, int count, long[] mask) {
        int slices = Math.min(Layout.unitsFor(page.max() + 1, SLICE), done.length());
        if (settled < slices) {
            while (nextSlice.get() < slices) {
                test(nextSlice.getAndIncrement());
            }
            // A slice that another thread is still in is tested again, with the same result, so that nobody waits.
            for (int slice = settled; slice < slices; slice++) {
                test(slice);
            }
            settled = Math.max(settled, slices);
        }
        if (page.countsUp()) {
            narrowInOrder((int) page.base(), mask);
        } else {
            probe.narrow(page, count, mask);
        }
    }

    /** Where each row brought a new value, as in a column of addresses or ids, the values' bits are the rows' too. */
    private void narrowInOrder(int firstCode, long[] mask) {
        for (int group = 0, word = firstCode / Long.SIZE; group < mask.length; group++, word++) {
            long next = word + 1 < bits.length ? bits[word + 1] : 0;
            mask[group] &= bits[word] >>> firstCode | next << 1 << ~firstCode;
        }
    }

    private void test(int slice) {
        if (slice < done.length() && done.get(slice) == 0) {
            int end = (int) Math.min((slice + 1L) * SLICE, pool.size());
            pool.test(slice * SLICE, end, matcher, bits);
            done.set(slice, 1);
        }
    }
}
