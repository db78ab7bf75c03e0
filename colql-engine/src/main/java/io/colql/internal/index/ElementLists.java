package io.colql.internal.index;

/** The rows that an index lists under each element of a collection, for counting those that a mask over all rows has. */
public interface ElementLists {
    int size();

    byte[] element(int list);

    /** Returns the first of a list's rows that the mask has, or -1. */
    int firstIn(int list, long[] mask);

    int countIn(int list, long[] mask);

    /** Returns, ascending, the rows that the lists may have wrong or lack. */
    int[] uncoveredRows();
}
