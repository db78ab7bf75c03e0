package io.colql.internal.spring.transaction;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A write that waits for its thread's transaction to commit. */
final class AfterCommit implements TransactionSynchronization {
    private final Runnable write;
    private final Set<Object> laterSavepoints = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean due = true;

    private AfterCommit(Runnable write) {
        this.write = write;
    }

    /** Returns false if there is no transaction to wait for. */
    static boolean register(Runnable write) {
        boolean active = TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive();
        if (active) {
            TransactionSynchronizationManager.registerSynchronization(new AfterCommit(write));
        }
        return active;
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        due &= laterSavepoints.contains(savepoint);
    }

    @Override
    public void afterCommit() {
        if (due) {
            due = false;
            write.run();
        }
    }

    /** Spring skips {@link #afterCommit} if an earlier callback threw, or if such a callback registered this one. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            afterCommit();
        }
    }
}
