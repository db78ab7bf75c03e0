package io.colql.internal.storage;

/** A test of one pool value, where it lies. */
@FunctionalInterface
public interface BytesPredicate {
    boolean test(byte[] bytes, int from, int to);

    /** Returns false if no value can pass that starts with so many of these bytes, and has its {@link Heads head} in a range. */
    default boolean mayMatch(byte[] bytes, int shared, long leastHead, long greatestHead) {
        return true;
    }

    /**
     * Returns a bit, lowest first, for each of up to 64 values that lie back to back and pass.
     *
     * @param from where the first begins
     * @param ends where each ends, in the {@code count} elements from {@code first}
     * @param shared how many leading bytes they are known to have in common
     */
    default long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        long found = 0;
        for (int i = 0; i < count; from = ends[first + i++]) {
            found |= (test(bytes, from, ends[first + i]) ? 1L : 0) << i;
        }
        return found;
    }

    /** Tests those of some adjacent values that have a bit, one by one, and returns the bits of those that pass. */
    default long testAmong(long values, byte[] bytes, int from, int[] ends, int first) {
        long found = 0;
        for (long rest = values; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            found |= (test(bytes, i == 0 ? from : ends[first + i - 1], ends[first + i]) ? 1L : 0) << i;
        }
        return found;
    }
}
