package io.colql.internal.write;

import io.colql.internal.report.LockWait;
import io.colql.internal.report.QueryMonitor;

/** One change to a table, which happens whole or not at all. */
@FunctionalInterface
public interface Statement {
    /** Makes the change in a draft, and returns the number of rows. */
    long apply(Draft draft);

    /** Counts and reports it, once it has taken effect and, outside a transaction, the lock is free. */
    default void report(long rows, LockWait wait) {}

    /** Returns a statement that needs no plan, and so is reported only if it had to wait. */
    static Statement unplanned(QueryMonitor monitor, String operation, Statement change) {
        return new Statement() {
            @Override
            public long apply(Draft draft) {
                return change.apply(draft);
            }

            @Override
            public void report(long rows, LockWait wait) {
                monitor.reportWait(operation, wait);
            }
        };
    }
}
