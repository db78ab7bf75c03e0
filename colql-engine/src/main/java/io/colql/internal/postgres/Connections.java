package io.colql.internal.postgres;

import io.colql.feed.FeedSink;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A few connections of one login, which tables take turns with while they are inspected and loaded. So a schema loads
 * side by side without a connection for each table. They are closed once no table holds a lease.
 */
final class Connections {
    private static final int MOST = 4;
    private static final Map<Login, Connections> LEASED = new HashMap<>();

    @FunctionalInterface
    interface Work<R> {
        R on(Sql sql) throws SQLException;
    }

    private final Semaphore turns = new Semaphore(MOST, true);

    // Guarded by LEASED.
    private final Deque<Sql> idle = new ArrayDeque<>();
    private int leases;

    private Connections() {}

    static Lease lease(Login login) {
        synchronized (LEASED) {
            Connections connections = LEASED.computeIfAbsent(login, unused -> new Connections());
            connections.leases++;
            return connections.new Lease(login);
        }
    }

    private void closeIdle() {
        synchronized (LEASED) {
            idle.forEach(Sql::abort);
            idle.clear();
        }
    }

    /** One table's right to use the connections. Any thread may close it, which ends the work that is under way. */
    final class Lease implements AutoCloseable {
        private final Login login;

        // Guarded by LEASED.
        private @Nullable Sql inUse;
        private boolean closed;

        private Lease(Login login) {
            this.login = login;
        }

        /** Has the end of a run close it, since a wait on a socket ignores interrupts. */
        void closeWith(FeedSink sink) {
            sink.onWake(() -> {
                if (!sink.isOpen()) {
                    close();
                }
            });
        }

        /** Waits for a turn, and runs some work that leaves its connection outside any transaction. */
        <R> R use(Work<R> work) throws SQLException, InterruptedException {
            turns.acquire();
            boolean worked = false;
            try {
                R result = work.on(take());
                worked = true;
                return result;
            } catch (SQLException e) {
                closeIdle(); // Whatever broke this one may have broken them too.
                throw e;
            } finally {
                giveBack(worked);
                turns.release();
            }
        }

        private Sql take() throws SQLException {
            Sql sql;
            synchronized (LEASED) {
                sql = idle.poll();
            }
            sql = sql == null ? Sql.connect(login) : sql;
            synchronized (LEASED) {
                inUse = sql;
                if (closed) {
                    throw new SQLException("The lease has ended", "08003");
                }
            }
            return sql;
        }

        private void giveBack(boolean usable) {
            synchronized (LEASED) {
                if (inUse != null && usable && !closed) {
                    idle.push(inUse);
                } else if (inUse != null) {
                    inUse.abort();
                }
                inUse = null;
            }
        }

        @Override
        public void close() {
            synchronized (LEASED) {
                if (inUse != null) {
                    inUse.abort();
                }
                if (!closed && --leases == 0) {
                    LEASED.remove(login);
                    idle.forEach(Sql::close);
                    idle.clear();
                }
                closed = true;
            }
        }
    }
}
