package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import java.util.Arrays;

/**
 * Tests every lane of a page against ranges, a word at a time.
 *
 * <p>With each lane's top bit masked off, adding a constant carries into that bit exactly when the rest of the lane
 * has reached a bound, and never into the next lane. The lane's own top bit then settles the answer. That pass reads
 * and writes the same index of two arrays, which is the shape that the JIT compiler turns into vector instructions.
 * A page deals its rows out so that shifting each word's answers along by one then lines all 64 up in row order.
 */
final class RangeKernel {
    /** Testing one row alone costs about as much as reading and testing this many words together. */
    private static final int ROW_COST = 24;

    private RangeKernel() {}

    /** Clears the rows whose cell is outside a range that meets the page's bounds. */
    static void keepInside(Page page, long low, long high, long[] mask) {
        narrow(page, CellSet.range(low, high), 0, 0, mask);
    }

    /** Clears the rows whose cell is in none of the ranges {@code from} to {@code to}, which all meet the page's bounds. */
    static void narrow(Page page, CellSet cells, int from, int to, long[] mask) {
        long[] answers = Scratch.words();
        for (int range = from; range <= to; range++) {
            long low = page.laneAtLeast(Math.max(cells.first(range), page.min()));
            long high = page.laneAtMost(Math.min(cells.last(range), page.max()));
            if (Long.compareUnsigned(low, high) <= 0) {
                test(page.words(), page.width(), low, high, range == from, answers);
            } else if (range == from) {
                // The range lies between two steps.
                Arrays.fill(answers, 0, page.words().length, 0);
            }
        }
        int groups = page.words().length / page.width();
        if (page.width() >= 8) {
            foldEights(answers, page.words().length / 8);
        }
        // Each width has a call of its own, so that the shifts are constants.
        switch (page.width()) {
            case 2 -> foldPairs(answers, groups, 1, mask);
            case 4 -> foldFours(answers, groups, 1, mask);
            case 16 -> foldPairs(answers, groups, 8, mask);
            case 32 -> foldFours(answers, groups, 8, mask);
            case 64 -> foldEights(answers, groups, 8, mask);
            default -> Masks.and(mask, answers);
        }
    }

    /**
     * Sets the top bit of each lane that is within a range, over or beside the earlier answers. The four loops stay in
     * one method, too long to be inlined: inlined into the caller's loop, they ran at half the speed.
     */
    private static void test(long[] words, int width, long low, long high, boolean first, long[] answers) {
        long ones = Long.divideUnsigned(-1, Page.laneMask(width));
        long top = 1L << (width - 1);
        long tops = ones * top;
        long reachLow = tops - (low & ~top) * ones;
        long passHigh = tops - (high & ~top) * ones - ones;
        boolean acrossHalves = ((low ^ high) & top) != 0;
        long lowerHalf = (low & top) == 0 ? -1 : 0;
        if (acrossHalves && first) {
            for (int i = 0; i < words.length; i++) {
                long rests = words[i] & ~tops;
                answers[i] = (words[i] | (rests + reachLow)) & ~(words[i] & (rests + passHigh)) & tops;
            }
        } else if (acrossHalves) {
            for (int i = 0; i < words.length; i++) {
                long rests = words[i] & ~tops;
                answers[i] |= (words[i] | (rests + reachLow)) & ~(words[i] & (rests + passHigh)) & tops;
            }
        } else if (first) {
            for (int i = 0; i < words.length; i++) {
                long rests = words[i] & ~tops;
                answers[i] = (words[i] ^ lowerHalf) & (rests + reachLow) & ~(rests + passHigh) & tops;
            }
        } else {
            for (int i = 0; i < words.length; i++) {
                long rests = words[i] & ~tops;
                answers[i] |= (words[i] ^ lowerHalf) & (rests + reachLow) & ~(rests + passHigh) & tops;
            }
        }
    }

    /** Folds each eight words into one, in place. */
    private static void foldEights(long[] answers, int count) {
        for (int i = 0; i < count; i++) {
            answers[i] = foldEight(answers, 8 * i, 1);
        }
    }

    private static void foldEights(long[] answers, int groups, int step, long[] mask) {
        for (int group = 0; group < groups; group++) {
            mask[group] &= foldEight(answers, 8 * group, step);
        }
    }

    private static void foldFours(long[] answers, int groups, int step, long[] mask) {
        for (int group = 0; group < groups; group++) {
            long folded = answers[4 * group] >>> step | answers[4 * group + 1];
            folded = folded >>> step | answers[4 * group + 2];
            mask[group] &= folded >>> step | answers[4 * group + 3];
        }
    }

    private static void foldPairs(long[] answers, int groups, int step, long[] mask) {
        for (int group = 0; group < groups; group++) {
            mask[group] &= answers[2 * group] >>> step | answers[2 * group + 1];
        }
    }

    private static long foldEight(long[] answers, int at, int step) {
        long folded = answers[at] >>> step | answers[at + 1];
        folded = folded >>> step | answers[at + 2];
        folded = folded >>> step | answers[at + 3];
        folded = folded >>> step | answers[at + 4];
        folded = folded >>> step | answers[at + 5];
        folded = folded >>> step | answers[at + 6];
        return folded >>> step | answers[at + 7];
    }

    /** Returns whether so few of a page's rows are faster tested one by one. */
    static boolean isSparse(Page page, int rows) {
        return rows * ROW_COST < page.width() * Layout.MASK_WORDS;
    }

    /** Returns the number of a mask's rows, if they are so few; and otherwise any number that is not. */
    static int countIfSparse(Page page, long[] mask) {
        return Masks.count(mask, Layout.unitsFor((long) page.width() * Layout.MASK_WORDS, ROW_COST));
    }

    /** Keeps the rows in one range, reading only those that the mask still has, which is faster when they are few. */
    static void narrowSparse(Page page, long low, long high, int count, long[] mask) {
        narrowRows(page, low, high, Scratch.offsetsOf(mask), count, mask);
    }

    /** Keeps the rows in one range, among those at the first {@code count} offsets. */
    static void narrowRows(Page page, long low, long high, int[] offsets, int count, long[] mask) {
        long[] cells = Scratch.words();
        // Reading in a loop of its own lets the cache misses overlap.
        page.read(offsets, count, cells);
        long span = high - low;
        for (int i = 0; i < count; i++) {
            mask[offsets[i] >>> 6] &= ~(borrow(span, cells[i] - low) << offsets[i]);
        }
    }

    /** Returns 1 if the left is below the right, unsigned, and otherwise 0: a branch on that would be a guess. */
    private static long borrow(long left, long right) {
        return ((~left & right) | (~(left ^ right) & (left - right))) >>> 63;
    }
}
