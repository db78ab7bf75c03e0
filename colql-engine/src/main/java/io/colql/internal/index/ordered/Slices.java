package io.colql.internal.index.ordered;

/**
 * Cuts the range of a sample of leads into slices, in order. They are equally wide or, where the leads crowd at the low end
 * as counts and sizes do, each a little wider than the last. Leads outside the range have a slice at either end.
 */
record Slices(int count, long low, long high, int shift, int fractionBits) {
    private static final int EXPONENT_BITS = 6;
    private static final int EQUAL = -1;

    /** Takes a sorted sample, and a power of two. It leaves out the extremes, which could crowd all else together. */
    static Slices of(long[] sample, int count) {
        long low = sample.length == 0 ? 0 : sample[sample.length / 128];
        long high = sample.length == 0 ? 0 : sample[sample.length - 1 - sample.length / 128];
        int bits = Integer.numberOfTrailingZeros(count);
        Slices equal = new Slices(
                count, low, high, Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(high - low) - bits), EQUAL);
        if (bits <= EXPONENT_BITS) {
            return equal;
        }
        Slices widening = new Slices(count, low, high, 0, bits - EXPONENT_BITS - 1);
        return widening.crowding(sample) < equal.crowding(sample) / 2 ? widening : equal;
    }

    /** Returns a slice from 0 to one more than the count. */
    int of(long lead) {
        if (lead < low || lead > high) {
            return lead < low ? 0 : count + 1;
        }
        long distance = lead - low;
        if (fractionBits == EQUAL) {
            return (int) (distance >>> shift) + 1;
        }
        // As a floating-point number: by its highest bit, and then by the next few.
        int dropped = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(distance) - fractionBits);
        return (dropped << fractionBits) + (int) (distance >>> dropped) + 1;
    }

    /** Returns how many of the sample's leads share a slice with a different one, and so will need sorting there. */
    private int crowding(long[] sample) {
        int crowded = 0;
        for (int start = 0, end; start < sample.length; start = end) {
            end = start + 1;
            while (end < sample.length && of(sample[end]) == of(sample[start])) {
                end++;
            }
            crowded += sample[start] == sample[end - 1] ? 0 : end - start;
        }
        return crowded;
    }
}
