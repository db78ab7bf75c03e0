package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Sketch;
import java.util.Arrays;

/** Tests a 64-bit page through its sketch. Only a row whose code is that of a bound, an <b>edge</b>, needs its cell. */
final class SketchKernel {
    private static final long ONES = 0x0001_0001_0001_0001L;
    private static final long TOPS = 0x8000_8000_8000_8000L;
    private static final long LOW_BYTES = 0x00FF_00FF_00FF_00FFL;

    private static final int GROUPS = Layout.MASK_WORDS;

    private SketchKernel() {}

    /** Clears the rows whose cell is outside a range that meets the page's bounds. */
    static void keepInside(Page page, Sketch sketch, long low, long high, long[] mask) {
        long first = sketch.codeOf(Math.max(low, page.min()));
        long end = sketch.codeOf(Math.min(high, page.max())) + 1;
        // A bound beyond the page leaves no doubt about its code.
        long sureFirst = low > page.min() ? first + 1 : first;
        long sureEnd = high < page.max() ? end - 1 : end;
        long[] answers = Scratch.words();
        test(sketch.codes(), reach(first), reach(end), reach(sureFirst), reach(sureEnd), answers);
        fold(answers);
        keepPossible(answers, mask);

        int[] edges = Scratch.offsets();
        int count = 0;
        for (int group = 0; group < GROUPS; group++) {
            for (long rows = answers[group]; rows != 0; rows &= rows - 1) {
                edges[count++] = group * Long.SIZE + Long.numberOfTrailingZeros(rows);
            }
        }
        if (RangeKernel.isSparse(page, count)) {
            RangeKernel.narrowRows(page, low, high, edges, count, mask);
        } else {
            RangeKernel.keepInside(page, low, high, mask);
        }
    }

    /** Returns what carries into the top bit of each lane that holds at least this code. */
    private static long reach(long code) {
        return TOPS - code * ONES;
    }

    /** Sets the top bit of a lane's high byte if its row may be inside, and of its low byte if it surely is. */
    private static void test(long[] codes, long first, long end, long sureFirst, long sureEnd, long[] answers) {
        for (int i = 0; i < Sketch.WORDS; i++) {
            // JDK 17 vectorizes this form, but not always the shorter one with an exclusive or.
            long maybe = (codes[i] + first) & TOPS & ~(codes[i] + end);
            long surely = (codes[i] + sureFirst) & TOPS & ~(codes[i] + sureEnd);
            answers[i] = maybe | surely >>> 8;
        }
    }

    /** Folds the answers for each group's first eight words into its word 0, and those for its last eight into word 8. */
    private static void fold(long[] answers) {
        for (int i = 0; i < 8 * GROUPS; i++) {
            answers[i] = answers[i] >>> 4 | answers[i + 8 * GROUPS];
        }
        for (int i = 0; i < 2 * GROUPS; i++) {
            long even = answers[i] >>> 2 | answers[i + 4 * GROUPS];
            long odd = answers[i + 2 * GROUPS] >>> 2 | answers[i + 6 * GROUPS];
            answers[i] = even >>> 1 | odd;
        }
    }

    /** Clears the rows that cannot be inside, and leaves a mask of those in doubt at the start of the answers. */
    private static void keepPossible(long[] answers, long[] mask) {
        for (int group = 0; group < GROUPS; group++) {
            long early = answers[group];
            long late = answers[group + GROUPS];
            long possible = mask[group] & ((early >>> 8 & LOW_BYTES) | (late & ~LOW_BYTES));
            mask[group] = possible;
            answers[group] = possible & ~((early & LOW_BYTES) | (late << 8 & ~LOW_BYTES));
        }
    }

    /** Clears the rows that the sketch shows to be in none of the ranges {@code from} to {@code to}. */
    static void screen(Page page, Sketch sketch, CellSet cells, int from, int to, long[] mask) {
        long[] answers = Scratch.words();
        Arrays.fill(answers, 0, Sketch.WORDS, 0);
        for (int range = from; range <= to; range++) {
            long first = sketch.codeOf(Math.max(cells.first(range), page.min()));
            long end = sketch.codeOf(Math.min(cells.last(range), page.max())) + 1;
            allow(sketch.codes(), reach(first), reach(end), answers);
        }
        fold(answers);
        keepPossible(answers, mask);
    }

    /** Adds to the answers that the rows with some codes may be inside. */
    private static void allow(long[] codes, long first, long end, long[] answers) {
        for (int i = 0; i < Sketch.WORDS; i++) {
            answers[i] |= (codes[i] + first) & TOPS & ~(codes[i] + end);
        }
    }
}
