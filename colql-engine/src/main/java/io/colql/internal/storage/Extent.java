package io.colql.internal.storage;

/**
 * What is known of some rows' cells without reading them.
 *
 * @param min a bound that no cell is below; it is above {@code max} if there is no cell
 */
public record Extent(long min, long max, boolean mayBeNull, boolean mayOverflow) {
    public static final Extent NONE = new Extent(Long.MAX_VALUE, Long.MIN_VALUE, false, false);
    public static final Extent ANY = new Extent(Long.MIN_VALUE, Long.MAX_VALUE, true, false);
    public static final Extent OVERFLOWING = new Extent(Long.MIN_VALUE, Long.MAX_VALUE, true, true);

    public boolean isEmpty() {
        return min > max;
    }

    /** Returns whether all the rows have the same cell, as those of a bucket of times that come in order mostly do. */
    public boolean isOneValue() {
        return min == max && !mayBeNull && !mayOverflow;
    }

    public Extent union(Extent other) {
        return new Extent(
                Math.min(min, other.min),
                Math.max(max, other.max),
                mayBeNull || other.mayBeNull,
                mayOverflow || other.mayOverflow);
    }

    public Extent between(long low, long high) {
        return new Extent(low, high, mayBeNull, mayOverflow);
    }

    public Extent orNull() {
        return new Extent(min, max, true, mayOverflow);
    }
}
