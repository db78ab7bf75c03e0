package io.colql.internal.storage;

/** A test of one dictionary value, where it lies. */
@FunctionalInterface
public interface BytesPredicate {
    boolean test(byte[] bytes, int from, int to);
}
