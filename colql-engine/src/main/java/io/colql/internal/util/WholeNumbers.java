package io.colql.internal.util;

/** Arithmetic on longs that the JDK lacks. */
public final class WholeNumbers {
    private WholeNumbers() {}

    /** Returns the greatest common divisor of a positive number and another. */
    public static long gcd(long positive, long other) {
        return other == 0 ? positive : gcd(Math.abs(other), positive % other);
    }

    /** Returns an odd number's inverse modulo 2^64. Multiplying by that divides a multiple of the number by it. */
    public static long inverseOf(long odd) {
        // An odd number is its own inverse in the lowest three bits, and each of Newton's rounds doubles those.
        long inverse = odd;
        for (int round = 0; round < 5; round++) {
            inverse *= 2 - odd * inverse;
        }
        return inverse;
    }
}
