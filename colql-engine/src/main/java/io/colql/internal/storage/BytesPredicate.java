package io.colql.internal.storage;

/** A test of one dictionary value, where it lies. */
@FunctionalInterface
public interface BytesPredicate {
    boolean test(byte[] bytes, int from, int to);

    /** Returns the same as 1 or 0, which a test may manage without a branch. */
    default long bit(byte[] bytes, int from, int to) {
        return test(bytes, from, to) ? 1 : 0;
    }
}
