package io.colql.internal.write;

import io.colql.internal.execute.Scope;
import io.colql.internal.storage.StoreEditor;
import java.util.function.Consumer;

/** Where a statement writes: a table, where it is a commit of its own, or an open transaction. */
public interface WriteScope<T> extends Scope<T> {
    /** Runs a statement, and returns its number of rows. If it throws, nothing of it shows. */
    long execute(Statement statement);

    /** Replaces all rows with those that a function adds to an empty store, and returns their number. */
    long replaceRows(Consumer<StoreEditor> loader);

    /** Returns whether statements start from committed versions. */
    boolean isCommitted();
}
