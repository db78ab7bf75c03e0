package io.colql.internal.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Stops a query at a deadline. JDBC's own timeout will not do: PostgreSQL's driver times only the first fetch,
 * SQLite's only the wait for a lock, and H2 keeps it for the connection's later users.
 */
final class Watchdog implements AutoCloseable {
    private static final long MILLIS_BETWEEN_CANCELS = 100;
    private static final int CANCELS_BEFORE_ABORT = 10;

    /** The failure of a query that ran past its deadline. */
    static final class Expired extends SQLTimeoutException {
        Expired(@Nullable SQLException cause) {
            super("the timeout has passed", "57014", cause);
        }
    }

    private final Connection connection;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Statement statement;
    private volatile boolean expired;

    /** Watches nothing until it is started. */
    Watchdog(Connection connection) {
        this.connection = connection;
    }

    void start(long nanosLeft) {
        Thread thread = new Thread(() -> watch(nanosLeft), "colql-query-timeout");
        thread.setDaemon(true);
        thread.start();
    }

    void guard(Statement running) {
        statement = running;
    }

    boolean hasExpired() {
        return expired;
    }

    private void watch(long nanosLeft) {
        try {
            if (closed.await(nanosLeft, NANOSECONDS)) {
                return;
            }
            expired = true;
            // A cancel between two fetches is lost, and PostgreSQL's driver sends none after the first fetch.
            for (int cancels = 0; stop(cancels == CANCELS_BEFORE_ABORT); cancels++) {
                if (closed.await(MILLIS_BETWEEN_CANCELS, MILLISECONDS)) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether the query was still open. */
    private synchronized boolean stop(boolean abort) {
        if (closed.getCount() == 0) {
            return false;
        }
        try {
            Statement running = statement;
            if (abort) {
                connection.abort(Runnable::run);
            } else if (running != null) {
                running.cancel();
            }
        } catch (SQLException ignored) {
            // The loading thread reports the timeout, at the latest when its next row arrives.
        }
        return true;
    }

    /** Waits for a cancel that is under way, so that it cannot hit the connection's next statement. */
    @Override
    public synchronized void close() {
        closed.countDown();
    }
}
