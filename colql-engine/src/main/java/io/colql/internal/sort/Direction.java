package io.colql.internal.sort;

/** Which way an order runs, and where it puts nulls. */
public record Direction(boolean descending, boolean nullsFirst) {
    public static final Direction ASCENDING = new Direction(false, false);
    public static final Direction DESCENDING = new Direction(true, false);

    /** Returns the direction that gives the same values last to first, nulls too. */
    public Direction reversed() {
        return new Direction(!descending, !nullsFirst);
    }

    /** Orders two values of which at least one is null. */
    public int compareNulls(boolean leftIsNull, boolean rightIsNull) {
        return leftIsNull == rightIsNull ? 0 : leftIsNull == nullsFirst ? -1 : 1;
    }

    /** Turns the result of an ascending comparison this way. */
    public int apply(int order) {
        return descending ? -order : order;
    }

    @Override
    public String toString() {
        return (descending ? "desc" : "asc") + (nullsFirst ? " nulls first" : "");
    }
}
