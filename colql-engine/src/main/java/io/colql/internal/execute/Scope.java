package io.colql.internal.execute;

import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.row.Shape;
import io.colql.internal.version.Version;

/** Where a query reads: a table, one version of it, or a transaction. */
public interface Scope<T> {
    /**
     * What all operations on one table share.
     *
     * @param scanThreads how many threads one large scan may use
     */
    record Context<T>(Shape<T> shape, QueryMonitor monitor, Rebuilder rebuilder, int scanThreads) {}

    Context<T> context();

    default Shape<T> shape() {
        return context().shape();
    }

    /** Returns the version to read now. */
    Version version();

    /** Returns whether a query may ask for a rebuild: it reads neither an old version nor from inside a write. */
    boolean isCurrent();

    /** Hears that one of the caller's operations failed, which dooms a transaction. */
    default void failed(Throwable failure) {}

    /** Refuses further reading by an iterator whose transaction has ended. */
    default void checkOpen() {}
}
