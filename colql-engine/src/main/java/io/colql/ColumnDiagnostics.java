package io.colql;

/** One column's part of the {@link TableDiagnostics}. */
public interface ColumnDiagnostics {
    /** Returns the column's name. */
    String name();

    /** Returns its type. */
    ColumnType type();

    /** Returns the heap that its pages and text take. */
    long bytes();

    /** Returns how many queries scanned the table with a condition here that an equality index could have served. */
    long unindexedEqualityScans();

    /** Returns how many queries scanned the table with a range here that a sorted index could have served. */
    long unindexedRangeScans();

    /**
     * Returns how many queries scanned the table with a condition here that a sorted index ignoring case could have
     * served.
     */
    long unindexedIgnoreCaseScans();

    /** Returns how many searches read every row's text because this column has no search index. */
    long unindexedSearchScans();
}
