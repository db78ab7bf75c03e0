package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.TableSink;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The followed tables of one database, which share one stream, and {@link Join} it one at a time. */
public final class Database {
    private static final Map<Object, Database> IN_USE = new HashMap<>();

    private final ReentrantLock joining = new ReentrantLock(true);
    private volatile @Nullable ChangeStream stream;

    /** Guarded by {@link #IN_USE}. */
    private int users;

    private Database() {}

    /** Follows a table until that fails, or the thread is interrupted. */
    public static void follow(Login login, TableSettings settings, TableSink sink) throws Exception {
        Database database;
        synchronized (IN_USE) {
            database = IN_USE.computeIfAbsent(login.identity(), identity -> new Database());
            database.users++;
        }
        Member member = new Member(settings, sink);
        try {
            database.join(login, member);
            Throwable reason = member.awaitEnd();
            if (reason instanceof Error error) {
                throw error;
            }
            throw (Exception) reason;
        } catch (SQLException e) {
            throw explained(e, sink.table());
        } finally {
            database.leave(member);
            synchronized (IN_USE) {
                if (--database.users == 0) {
                    IN_USE.remove(login.identity());
                }
            }
        }
    }

    private void leave(Member member) {
        member.end(new CancellationException("The run has ended"));
        ChangeStream current = stream;
        if (current != null) {
            current.closeIfUnused();
        }
    }

    private void join(Login login, Member member) throws InterruptedException {
        member.sink().activity("waiting for another table of the database to load");
        joining.lockInterruptibly();
        try (Join join = new Join(login, member, stream)) {
            stream = join.run();
        } finally {
            joining.unlock();
        }
    }

    private static Exception explained(SQLException e, String table) {
        return switch (String.valueOf(e.getSQLState())) {
            case "28000", "28P01", "3D000" ->
                new FeedException(
                        ErrorCode.FEED_SETUP, table, "the server refuses the user, password or database", null, e);
            case "42501" ->
                new FeedException(
                        ErrorCode.FEED_SETUP,
                        table,
                        "the role lacks a privilege, such as USAGE on the table's schema",
                        null,
                        e);
            case "42601", "42602", "0A000" ->
                new FeedException(
                        ErrorCode.FEED_SETUP,
                        table,
                        "the server cannot read the table's name; write it as in SQL",
                        null,
                        e);
            case "55P03" ->
                new FeedException(
                        ErrorCode.IO_ERROR,
                        table,
                        "an open transaction or a lock outlasted the lock_timeout",
                        "end the old transactions that pg_stat_activity shows, or raise the role's lock_timeout",
                        e);
            default -> e;
        };
    }
}
