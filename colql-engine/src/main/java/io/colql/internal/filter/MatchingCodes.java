package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * A bit for each value of a large dictionary that passes a test. The bits are worked out from the first code on, only
 * as far as a scan needs, by whichever of its threads gets there first.
 */
final class MatchingCodes {
    private static final int RUN = Layout.PAGE_ROWS;

    private final Dictionary dictionary;
    private final BytesPredicate matcher;
    private final long[] bits;
    private final CellProbe probe;
    private final AtomicInteger nextRun = new AtomicInteger();
    private final AtomicIntegerArray done;
    /** All runs before this one are done. A race may set it back, which only repeats a check. */
    private volatile int settled;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private long prefetched;

    MatchingCodes(Dictionary dictionary, BytesPredicate matcher) {
        this.dictionary = dictionary;
        this.matcher = matcher;
        this.bits = new long[HashCommon.nextPowerOfTwo(Layout.unitsFor(dictionary.size(), Long.SIZE))];
        this.probe = CellProbe.over(bits);
        this.done = new AtomicIntegerArray(Layout.unitsFor(dictionary.size(), RUN));
    }

    /** Returns a code below which every value is tested. */
    long tested() {
        return (long) settled * RUN;
    }

    /** Clears those of the mask's {@code count} rows, none of them null, whose value does not pass. */
    void narrow(Page page, int count, long[] mask) {
        int runs = Math.min(Layout.unitsFor(page.max() + 1, RUN), done.length());
        if (settled < runs) {
            while (nextRun.get() < runs) {
                test(nextRun.getAndIncrement());
            }
            // A run that another thread is still in is tested again, with the same result, so that nobody waits.
            for (int run = settled; run < runs; run++) {
                test(run);
            }
            settled = Math.max(settled, runs);
        }
        if (page.width() == Integer.SIZE && count * 4 > page.capacity()) {
            narrowHalves(page.words(), (int) page.base(), bits, mask);
        } else {
            probe.narrow(page, count, mask);
        }
    }

    /** The codes of a large dictionary mostly take 32 bits, and are looked up without being unpacked first. */
    private static void narrowHalves(long[] words, int base, long[] bits, long[] mask) {
        int wrap = bits.length - 1;
        for (int first = 0; first < words.length; first += Integer.SIZE) {
            long found = 0;
            for (int i = Integer.SIZE - 1; i >= 0; i--) {
                int low = base + (int) words[first + i];
                int high = base + (int) (words[first + i] >>> Integer.SIZE);
                found = 2 * found
                        + ((bits[low >>> 6 & wrap] >>> low & 1)
                                | (bits[high >>> 6 & wrap] >>> high & 1) << Integer.SIZE);
            }
            mask[first / Integer.SIZE] &= found;
        }
    }

    private void test(int run) {
        if (run < done.length() && done.get(run) == 0) {
            int end = (int) Math.min((run + 1L) * RUN, dictionary.size());
            prefetched = dictionary.prefetch(run * RUN, end);
            dictionary.test(run * RUN, end, matcher, bits);
            done.set(run, 1);
        }
    }
}
