package io.colql.internal.report;

import io.colql.QueryListener;

/** A listener that also hears of writes that have no plan, such as inserts and transactions, if they had to wait. */
public interface WaitListener extends QueryListener {
    /** Called after the write has let go of its locks. Its duration runs from the start of its first wait. */
    void onWait(String operation, long nanos, long waitedNanos);
}
