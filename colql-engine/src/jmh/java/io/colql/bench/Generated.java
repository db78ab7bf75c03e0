package io.colql.bench;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;

/** Seeded data: each value is a function of its row's or call's number, so nothing needs to be kept. */
final class Generated {
    private Generated() {}

    /** Returns a list that makes each element when it is asked for. */
    static <T> List<T> list(int size, IntFunction<T> element) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return element.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    /** Returns the bits at one position of a random sequence. No two positions of a sequence give the same. */
    static long bits(int sequence, long position) {
        return HashCommon.murmurHash3(position + (sequence + 1) * 0x9E3779B97F4A7C15L);
    }

    /** Returns a number from 0 to just under the bound. */
    static int below(int bound, int sequence, long position) {
        return (int) (((bits(sequence, position) >>> 32) * bound) >>> 32);
    }

    /** Returns a number from 0 to just under 1. */
    static double fraction(int sequence, long position) {
        return (bits(sequence, position) >>> 11) * 0x1p-53;
    }
}
