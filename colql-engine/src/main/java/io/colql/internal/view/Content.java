package io.colql.internal.view;

import io.colql.internal.execute.VersionSet;

/** What makes a view's rows from those of its query's table. It is not thread-safe, and of no use once it has thrown. */
interface Content {
    /** Puts every row of the query's result. It is called first, and only once. */
    void putAll(VersionSet versions, ViewEditor view);

    /** Puts and removes the rows that some affected rows of the query's table have a part in. */
    void update(int[] affected, VersionSet before, VersionSet after, ViewEditor view);

    /** Returns whether the last update searched the query's table. */
    default boolean searched() {
        return false;
    }

    /** Returns whether it keeps so much about rows that have gone that starting again pays, for a table of this size. */
    default boolean isWasteful(int rows) {
        return false;
    }

    default long bytes() {
        return 0;
    }
}
