package io.colql.internal.compute;

/** Divides numbers from 0 to {@link #LIMIT} by a multiplication and a shift, which is several times as fast. */
record Reciprocal(long value, long multiplier, int shift) {
    static final long LIMIT = Integer.MAX_VALUE;

    /** Takes a value from 1 to {@link #LIMIT}. */
    static Reciprocal of(long value) {
        int shift = Integer.SIZE - 1 + Long.SIZE - Long.numberOfLeadingZeros(value - 1);
        return new Reciprocal(value, ((1L << shift) + value - 1) / value, shift);
    }

    long quotientOf(long number) {
        return (number * multiplier) >>> shift;
    }

    long roundDown(long number) {
        return quotientOf(number) * value;
    }
}
