package io.colql.internal.spring.transaction;

import io.colql.ColTable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * The writes that wait for one transaction to commit. They run before the application's own callbacks, which may be slow
 * or start another transaction, and would then hold up the {@link WriteOrder}.
 */
final class AfterCommit implements TransactionSynchronization {
    private static final boolean JPA =
            ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", AfterCommit.class.getClassLoader())
                    && ClassUtils.isPresent("jakarta.persistence.EntityManager", AfterCommit.class.getClassLoader());

    private record Write(ColTable<?> table, Runnable action) {}

    /** Also the key under which the thread finds this, while it takes more writes. */
    private final WriteOrder order;

    private final WriteOrder.Place place;
    private final List<Write> writes = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> writesBySavepoint = new IdentityHashMap<>();
    private boolean open = true;
    private boolean hearsOfFlush;
    private @Nullable RuntimeException failure;

    private AfterCommit(WriteOrder order) {
        this.order = order;
        this.place = order.new Place();
    }

    /** Returns false if there is no transaction to wait for. */
    static boolean register(WriteOrder order, ColTable<?> table, Runnable write) {
        if (!TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return false;
        }
        AfterCommit pending = (AfterCommit) TransactionSynchronizationManager.getResource(order);
        if (pending == null) {
            pending = new AfterCommit(order);
            pending.start();
        }
        pending.writes.add(new Write(table, write));
        return true;
    }

    private void start() {
        // Not later: an entity's listener gets here from the commit's own flush, after Spring's callbacks.
        hearsOfFlush = JPA && JpaFlush.afterLast(this::takePlace);
        TransactionSynchronizationManager.registerSynchronization(this);
        TransactionSynchronizationManager.registerSynchronization(new Last());
        resume();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        if (open) {
            TransactionSynchronizationManager.unbindResource(order);
        }
    }

    @Override
    public void resume() {
        if (open) {
            TransactionSynchronizationManager.bindResource(order, this);
        }
    }

    /** Leaves later writes to a new instance, and the thread free for its next transaction. */
    private void close() {
        suspend();
        open = false;
    }

    @Override
    public void savepoint(Object savepoint) {
        writesBySavepoint.put(savepoint, writes.size());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        int kept = Math.min(writesBySavepoint.getOrDefault(savepoint, 0), writes.size());
        writes.subList(kept, writes.size()).clear();
    }

    private void takePlace() {
        if (!writes.isEmpty()) {
            place.take(tables());
        }
    }

    private Set<ColTable<?>> tables() {
        return writes.stream().map(Write::table).collect(Collectors.toSet());
    }

    @Override
    public void afterCommit() {
        close();
        try {
            place.write(tables(), () -> writes.forEach(this::run));
        } finally {
            writes.clear();
        }
    }

    private void run(Write write) {
        try {
            write.action().run();
        } catch (RuntimeException e) {
            if (failure == null) {
                failure = e;
            } else if (!failure.equals(e)) {
                failure.addSuppressed(e);
            }
        }
    }

    /** Spring skips {@link #afterCommit} if an earlier callback threw, or if such a callback registered this one. */
    @Override
    public void afterCompletion(int status) {
        close();
        if (status == STATUS_COMMITTED) {
            if (!writes.isEmpty()) {
                afterCommit();
            }
            throwFailure();
        } else {
            writes.clear();
            place.giveUp(status == STATUS_UNKNOWN);
        }
    }

    private void throwFailure() {
        RuntimeException thrown = failure;
        failure = null;
        if (thrown != null) {
            throw thrown;
        }
    }

    /** The steps that come after other callbacks: those may still run statements, and a failure would skip them. */
    private final class Last implements TransactionSynchronization {
        @Override
        public void beforeCommit(boolean readOnly) {
            if (JPA && !readOnly) {
                JpaFlush.flushOtherProviders();
            }
        }

        @Override
        public void beforeCompletion() {
            close();
            // The flush may wait long for a row's lock, and should not hold a place meanwhile.
            if (!hearsOfFlush || !JpaFlush.isOnlyResource()) {
                takePlace();
            }
        }

        @Override
        public void afterCommit() {
            throwFailure();
        }
    }
}
