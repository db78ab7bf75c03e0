package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Sketch;
import java.util.Arrays;

/** Tests a 64-bit page through its sketch. Only a row whose code is that of a bound, an <b>edge</b>, needs its cell. */
final class SketchKernel {
    /** So few rows are not worth a search for the edges among them. */
    private static final int FEW_ROWS = Layout.PAGE_ROWS / 256;
    /** With edges in more words than this, testing the whole page is faster. */
    private static final int MOST_EDGE_WORDS = Layout.TINY ? 2 : 160;

    private static final int TOO_MANY = -1;
    /** Searching for a difference from these is the one vectorized search that the JDK offers. */
    private static final long[] ZEROS = new long[Layout.PAGE_ROWS / Sketch.SAVING];

    private SketchKernel() {}

    /** Clears the rows whose cell is outside a range that meets the page's bounds. */
    static void keepInside(Page page, Sketch sketch, long low, long high, long[] mask) {
        long first = sketch.codeOf(Math.max(low, page.min()));
        long last = sketch.codeOf(Math.min(high, page.max()));
        RangeKernel.keepInside(sketch.codes(), first, last, mask);
        int count = Masks.count(mask);
        // A bound beyond the page leaves no doubt about its code.
        long lowEdge = low > page.min() ? first : last;
        long highEdge = high < page.max() ? last : first;
        int[] doubtful = count > FEW_ROWS ? Scratch.offsets() : Scratch.offsetsOf(mask);
        count = count > FEW_ROWS ? findEdges(sketch, lowEdge, highEdge, mask, doubtful) : count;
        if (count == TOO_MANY) {
            RangeKernel.keepInside(page, low, high, mask);
        } else {
            RangeKernel.narrowRows(page, low, high, doubtful, count, mask);
        }
    }

    /** Writes the offsets of the mask's rows that have one of two codes, and returns their number. */
    private static int findEdges(Sketch sketch, long lowEdge, long highEdge, long[] mask, int[] offsets) {
        long[] codes = sketch.codes().words();
        long[] hits = Scratch.words();
        markEqual(codes, lowEdge, highEdge, hits);
        int count = 0;
        for (int word = 0, seen = 0; seen < MOST_EDGE_WORDS; word++, seen++) {
            int gap = Arrays.mismatch(hits, word, codes.length, ZEROS, word, codes.length);
            if (gap < 0) {
                return count;
            }
            word += gap;
            for (long lanes = hits[word]; lanes != 0; lanes &= lanes - 1) {
                offsets[count] = Sketch.offsetOf(word, Long.numberOfTrailingZeros(lanes));
                count += Masks.get(mask, offsets[count]) ? 1 : 0;
            }
        }
        return TOO_MANY;
    }

    /** Sets the top bit of each 16-bit lane that is one of two codes. */
    private static void markEqual(long[] codes, long one, long other, long[] hits) {
        long ones = one * 0x0001_0001_0001_0001L;
        long others = other * 0x0001_0001_0001_0001L;
        long rests = 0x7FFF_7FFF_7FFF_7FFFL;
        for (int i = 0; i < codes.length; i++) {
            long a = codes[i] ^ ones;
            long b = codes[i] ^ others;
            hits[i] = ~(((((a & rests) + rests) | a) & (((b & rests) + rests) | b)) | rests);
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
