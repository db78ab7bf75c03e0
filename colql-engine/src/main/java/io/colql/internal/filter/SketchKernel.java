package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Sketch;

/** Tests a 64-bit page through its sketch. Only a row whose code is that of a bound, an <b>edge</b>, needs its cell. */
final class SketchKernel {
    private static final long ONES = 0x0001_0001_0001_0001L;
    private static final long TOPS = 0x8000_8000_8000_8000L;
    private static final long LOW_BYTES = 0x00FF_00FF_00FF_00FFL;

    private SketchKernel() {}

    /** Clears the rows whose cell is outside a range that meets the page's bounds. */
    static void keepInside(Page page, Sketch sketch, long low, long high, long[] mask) {
        long first = sketch.codeOf(Math.max(low, page.min()));
        long end = sketch.codeOf(Math.min(high, page.max())) + 1;
        // A bound beyond the page leaves no doubt about its code.
        long sureFirst = low > page.min() ? first + 1 : first;
        long sureEnd = high < page.max() ? end - 1 : end;
        long[] codes = sketch.codes().words();
        long[] answers = Scratch.words();
        test(codes, reach(first), reach(end), reach(sureFirst), reach(sureEnd), answers);
        RangeKernel.foldEights(answers, codes.length / 8);

        int[] edges = Scratch.offsets();
        int count = 0;
        for (int group = 0; group < codes.length / 16; group++) {
            long early = answers[2 * group];
            long late = answers[2 * group + 1];
            mask[group] &= (early >>> 8 & LOW_BYTES) | (late & ~LOW_BYTES);
            long sure = (early & LOW_BYTES) | (late << 8 & ~LOW_BYTES);
            for (long rows = mask[group] & ~sure; rows != 0; rows &= rows - 1) {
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
        for (int i = 0; i < codes.length; i++) {
            // JDK 17 vectorizes this form, but not always the shorter one with an exclusive or.
            long maybe = (codes[i] + first) & TOPS & ~(codes[i] + end);
            long surely = (codes[i] + sureFirst) & TOPS & ~(codes[i] + sureEnd);
            answers[i] = maybe | surely >>> 8;
        }
    }

    /** Clears the rows that the sketch shows to be in none of the ranges {@code from} to {@code to}. */
    static void screen(Page page, Sketch sketch, CellSet cells, int from, int to, long[] mask) {
        CellSet.Builder codes = new CellSet.Builder();
        for (int range = from; range <= to; range++) {
            codes.add(CellSet.range(
                    sketch.codeOf(Math.max(cells.first(range), page.min())),
                    sketch.codeOf(Math.min(cells.last(range), page.max()))));
        }
        CellSet possible = codes.build();
        RangeKernel.narrow(sketch.codes(), possible, 0, possible.ranges() - 1, mask);
    }
}
