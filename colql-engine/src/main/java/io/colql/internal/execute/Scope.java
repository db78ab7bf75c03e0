package io.colql.internal.execute;

import io.colql.internal.index.IndexKey;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.relation.OtherTable;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.row.Shape;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import org.jspecify.annotations.Nullable;

/** Where a query reads: a table, one version of it, or a transaction. */
public interface Scope<T> extends OtherTable {
    /**
     * What all operations on one table share.
     *
     * @param scanThreads how many threads one large scan may use
     */
    record Context<T>(
            Shape<T> shape, QueryMonitor monitor, Rebuilder rebuilder, int scanThreads, Retention retention) {}

    Context<T> context();

    @Override
    default Shape<T> shape() {
        return context().shape();
    }

    @Override
    default IndexKey lookupKey() {
        return RowKey.tableKey(shape(), version()).key();
    }

    @Override
    default int scanThreads() {
        return context().scanThreads();
    }

    /** Returns the version to read now. */
    Version version();

    /** Returns where its current version is published, or null unless it is the table itself. */
    default @Nullable Publisher publisher() {
        return null;
    }

    /** Returns another table as this one's queries see it: in the same snapshot or transaction, if it has one. */
    default Scope<?> view(Scope<?> other) {
        return other;
    }

    /** Returns whether a query may ask for a rebuild: it reads neither an old version nor from inside a write. */
    boolean mayAskForRebuilds();

    /** Hears that one of the caller's operations failed, which dooms a transaction. */
    default void failed(Throwable failure) {}

    /** Refuses further reading by an iterator whose transaction has ended. */
    default void checkOpen() {}
}
