package io.colql.internal.write;

import io.colql.internal.query.Scope;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Draft;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where a statement writes: a table, where it is a transaction of its own, or an open transaction. */
public interface WriteScope<T> extends Scope<T> {
    /** Runs a statement on a draft of the next version. If it throws, nothing of it shows. */
    <R> R write(Function<Draft, R> statement);

    /** Replaces all rows with those of the store that the loader makes, and returns their number. */
    long replaceStore(Supplier<Store> loader);

    /** Returns whether statements start from committed versions. */
    boolean isCommitted();
}
