package io.colql.internal.filter;

import io.colql.internal.storage.Page;

/**
 * Tests every lane of a word against a range at once.
 *
 * <p>With each lane's top bit masked off, adding a constant carries into that bit exactly when the rest of the lane
 * has reached a bound, and never into the next lane. The lane's own top bit then settles the answer. A page deals its
 * rows out so that shifting each word's answers along by one lines all 64 up in row order.
 */
public final class RangeKernel {
    private RangeKernel() {}

    /** Clears the rows whose cell is outside a range that lies within the page's bounds. */
    public static void keepInside(Page page, long low, long high, long[] mask) {
        narrow(page, low - page.base(), high - page.base(), 0, mask);
    }

    /** Clears the rows whose cell is inside a range that lies within the page's bounds. */
    static void keepOutside(Page page, long low, long high, long[] mask) {
        narrow(page, low - page.base(), high - page.base(), -1, mask);
    }

    private static void narrow(Page page, long low, long high, long invert, long[] mask) {
        long[] words = page.words();
        int width = page.width();
        long ones = Long.divideUnsigned(-1, Page.laneMask(width));
        long top = 1L << (width - 1);
        long tops = ones * top;
        long reachLow = tops - (low & ~top) * ones;
        long passHigh = tops - (high & ~top) * ones - ones;
        boolean straddles = ((low ^ high) & top) != 0;
        long lowerHalf = (low & top) == 0 ? -1 : 0;
        for (int group = 0; group < mask.length; group++) {
            long rows = mask[group];
            if (rows == 0) {
                continue;
            }
            long inside = 0;
            if (Long.bitCount(rows) * 2 < width) {
                for (long rest = rows; rest != 0; rest &= rest - 1) {
                    long lane = Page.lane(words, width, group * Long.SIZE + Long.numberOfTrailingZeros(rest));
                    long rests = lane & ~top;
                    long reached = rests + reachLow;
                    long passed = rests + passHigh;
                    long answer =
                            straddles ? (lane | reached) & ~(lane & passed) : (lane ^ lowerHalf) & reached & ~passed;
                    inside |= -(answer >>> (width - 1) & 1) & rest & -rest;
                }
            } else if (straddles) {
                for (int i = group * width, end = i + width; i < end; i++) {
                    long lanes = words[i];
                    long rests = lanes & ~tops;
                    inside = inside >>> 1 | ((lanes | (rests + reachLow)) & ~(lanes & (rests + passHigh)) & tops);
                }
            } else {
                for (int i = group * width, end = i + width; i < end; i++) {
                    long lanes = words[i];
                    long rests = lanes & ~tops;
                    inside = inside >>> 1 | ((lanes ^ lowerHalf) & (rests + reachLow) & ~(rests + passHigh) & tops);
                }
            }
            mask[group] = rows & (inside ^ invert);
        }
    }
}
