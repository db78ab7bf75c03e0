package io.colql.internal.storage;

import io.colql.internal.util.WholeNumbers;

/**
 * Narrows pages whose cells are all a multiple of one <b>step</b> apart: times in whole seconds or milliseconds, round
 * amounts, or whole numbers held as doubles.
 */
public final class Steps {
    /** Cells that span less take 16 bits at most, and are never stepped, so that a lane of theirs can index a table. */
    public static final int LEAST_SPAN = 1 << 16;

    private Steps() {}

    /** Returns a full page, repacked if a step makes its lanes narrower. */
    static Page narrow(Page page) {
        long step = find(page, Layout.PAGE_ROWS);
        if (step == 1) {
            return page;
        }
        int width = Page.widthFor(0, (page.max() - page.min()) / step);
        long[] words = new long[Layout.MASK_WORDS * width];
        Divisor divisor = Divisor.of(step);
        for (int offset = 0; offset < Layout.PAGE_ROWS; offset++) {
            long lane = page.isNull(offset) ? 0 : divisor.into(page.cell(offset) - page.min());
            words[Page.wordOf(width, offset)] |= lane << (offset & -width);
        }
        return new Page(words, width, page.min(), step, page.min(), page.max(), page.nulls());
    }

    /** Returns the largest step between a page's bounds and its first cells, or 1 if that would not narrow its lanes. */
    public static long find(Page page, int rows) {
        long span = page.max() - page.min();
        if (page.min() > page.max() || span < LEAST_SPAN) {
            return 1;
        }
        long mostSteps = Page.laneMask(Page.widthFor(0, span) / 2);
        long step = span;
        long steps = 1;
        Divisor divisor = Divisor.of(step);
        for (int offset = 0; offset < rows && steps <= mostSteps; offset++) {
            long distance = page.cell(offset) - page.min();
            if (Long.compareUnsigned(divisor.into(distance), steps) > 0 && !page.isNull(offset)) {
                step = WholeNumbers.gcd(step, distance);
                steps = span / step;
                divisor = Divisor.of(step);
            }
        }
        return steps <= mostSteps ? step : 1;
    }

    /** Divides by multiplying with the inverse, modulo 2^64, of the step's odd part, which is many times faster. */
    private record Divisor(long inverse, int twos) {
        static Divisor of(long step) {
            int twos = Long.numberOfTrailingZeros(step);
            return new Divisor(WholeNumbers.inverseOf(step >>> twos), twos);
        }

        /** Returns the quotient of a multiple. For any other number, the result is above every quotient, unsigned. */
        long into(long multiple) {
            return Long.rotateRight(multiple * inverse, twos);
        }
    }
}
