package io.colql.internal.index;

/** What a {@link Rebuild} makes from one store's rows. It stays right for those rows whatever is written later. */
public interface IndexBuild {
    /** Returns that store's row limit. Rows from there on were appended since. */
    int rowLimit();

    /** Returns how many of that store's rows were deleted, and so are not in the build. */
    int deletedRows();

    default int liveRows() {
        return rowLimit() - deletedRows();
    }

    long bytes();
}
