package io.colql.internal.live;

import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.write.Commit;
import org.jspecify.annotations.Nullable;

/** Works out what each commit, in order, did to a query's result. While the query fails it has no result to change. */
public final class Watch<T> {
    private final Scope<T> table;
    private final QuerySpec<T> query;

    /** Whether the last commit gave no result, so that the next must start again. */
    private boolean missed;

    private boolean failureWasTold;

    /** That of the version after the last commit. */
    private long sequence;

    public Watch(Scope<T> table, QuerySpec<T> query) {
        this.table = table;
        this.query = query;
    }

    /** Returns the changes, or the query's failure; or null if it still fails. */
    public @Nullable RowChanges<T> next(Commit commit) {
        boolean wasTidied = commit.before().sequence() != sequence;
        sequence = commit.after().sequence();
        // Tidying is no commit, yet it takes away the deleted row that a place among ties may have come from.
        boolean mayHaveMoved = wasTidied && query.needsPlaceIn(commit.before());
        return changesOf(missed || mayHaveMoved ? Backlog.resetAt(commit) : commit);
    }

    private @Nullable RowChanges<T> changesOf(Commit commit) {
        missed = true;
        try {
            RowChanges<T> rows = RowChanges.of(table, query, commit);
            missed = false;
            failureWasTold = false;
            return rows;
        } catch (RuntimeException failure) {
            if (!commit.isReset()) {
                // It may be only the version before that fails.
                return changesOf(Backlog.resetAt(commit));
            }
            boolean isNews = !failureWasTold;
            failureWasTold = true;
            return isNews ? RowChanges.failed(query.shape(), commit, failure) : null;
        }
    }
}
