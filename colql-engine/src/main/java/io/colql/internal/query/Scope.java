package io.colql.internal.query;

import io.colql.internal.row.Shape;
import io.colql.internal.version.Version;
import java.util.function.Supplier;

/** Where a query reads: a table, one version of it, or a transaction. */
public interface Scope<T> {
    Shape<T> shape();

    QueryContext context();

    /** Returns the version to read now. */
    Version version();

    /** Returns whether a query may ask for a rebuild: it reads neither an old snapshot nor from inside a write. */
    boolean isCurrent();

    /** Runs one of the caller's operations. If it fails, a transaction is doomed. */
    default <R> R attempt(Supplier<R> operation) {
        return operation.get();
    }

    /** Refuses further reading by an iterator whose transaction has ended. */
    default void checkOpen() {}
}
