package io.colql.internal.filter;

/** Boolean cells that can narrow a page's mask themselves, which is quicker than being read as a page. */
public interface RowTest {
    /** Clears the rows that are null or do not have the wanted value. */
    void keep(boolean wanted, int page, long[] mask);

    /** Returns whether it has no more to read in another table. */
    boolean isSettled();
}
