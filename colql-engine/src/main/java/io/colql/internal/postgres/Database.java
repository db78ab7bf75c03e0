package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.TableSink;
import io.colql.internal.util.Daemons;
import io.colql.internal.version.Lockstep;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The followed tables of one database, whichever users and addresses they reach it by. They share one stream, and so its
 * moments. A table that starts or reloads waits here for an {@link Admission}, of which one runs at a time.
 */
public final class Database {
    /** A feed's activity until its table has passed the inspection. */
    public static final String CONNECTING = "connecting";

    private static final ThreadFactory THREADS = Daemons.named("colql-postgres-admission-");
    private static final Map<List<String>, Database> IN_USE = new HashMap<>();

    /** The login of each table that is being inspected, and so may enter a database next. */
    private static final List<Login> ARRIVING = new CopyOnWriteArrayList<>();

    // Guarded by this.
    private @Nullable Lockstep lockstep;
    private final List<Member> members = new ArrayList<>();
    private final List<Member> waiting = new ArrayList<>();
    private @Nullable Admission admission;
    private @Nullable ChangeStream stream;

    private Database() {}

    /** Follows a table until that fails, or the thread is interrupted. */
    public static void follow(Login login, TableSettings settings, TableSink sink) throws Exception {
        sink.retryAfterRefusals();
        sink.activity(CONNECTING);
        ARRIVING.add(login);
        AtomicBoolean arriving = new AtomicBoolean(true);
        Runnable arrived = () -> {
            if (arriving.getAndSet(false)) {
                ARRIVING.remove(login);
            }
        };
        try (Connections.Lease connections = Connections.lease(login)) {
            connections.closeWith(sink);
            follow(connections.use(sql -> new Member(sql, login, settings, sink, connections)), arrived);
        } catch (SQLException e) {
            throw explained(e, sink.table());
        } finally {
            arrived.run();
        }
    }

    /** Returns whether a table is being inspected with the login of one of these. */
    static boolean expectsMoreLike(List<Member> members) {
        return members.stream().anyMatch(member -> member.isActive() && ARRIVING.contains(member.login()));
    }

    private static void follow(Member member, Runnable arrived) throws Exception {
        List<String> name =
                List.of(member.viewpoint().server(), member.viewpoint().database());
        Database database;
        synchronized (IN_USE) {
            database = IN_USE.computeIfAbsent(name, unused -> new Database());
            database.enter(member);
        }
        arrived.run();
        try {
            member.loadWhenAskedUntilEnded();
        } finally {
            member.end(new CancellationException("The run has ended"));
            synchronized (IN_USE) {
                if (database.leave(member)) {
                    IN_USE.remove(name);
                }
            }
        }
    }

    private synchronized void enter(Member member) {
        for (Member other : members) {
            member.checkCanShareStreamWith(other);
        }
        // After a restart of the server, its tables bring their last shared moment along.
        Lockstep earlier = member.sink().publisher().lockstep();
        lockstep = lockstep == null ? earlier : lockstep;
        if (earlier != null && !earlier.equals(lockstep)) {
            Lockstep.forget(member.sink().publisher());
        }
        members.add(member);
        member.sink().activity("waiting for other tables of the database to load");
        waiting.add(member);
        if (admission != null) {
            admission.wake();
        } else {
            admitWaiting();
        }
    }

    /** Returns whether no table is left. */
    private synchronized boolean leave(Member member) {
        members.remove(member);
        waiting.remove(member);
        if (admission != null) {
            admission.wake();
        }
        if (stream != null) {
            stream.closeIfUnused();
        }
        return members.isEmpty();
    }

    private void admitWaiting() {
        Admission next = new Admission(this, stream);
        next.take(waiting);
        THREADS.newThread(next::run).start();
        admission = next;
    }

    synchronized Lockstep lockstep() {
        lockstep = lockstep == null ? new Lockstep() : lockstep;
        return lockstep;
    }

    /** Gives an admission the tables that have come since it began. */
    synchronized void handOverWaiting(Admission current) {
        current.take(waiting);
    }

    /** Hears that an admission has ended, with the stream from now on and the tables that must wait for the next. */
    synchronized void admitted(@Nullable ChangeStream next, List<Member> putOff) {
        stream = next;
        admission = null;
        waiting.addAll(putOff);
        waiting.retainAll(members);
        if (next != null) {
            next.closeIfUnused();
        }
        if (!waiting.isEmpty()) {
            admitWaiting();
        }
    }

    private static Exception explained(SQLException e, String table) {
        return switch (String.valueOf(e.getSQLState())) {
            case "28000", "28P01", "3D000" ->
                new FeedException(
                        ErrorCode.FEED_SETUP, table, "the server refuses the user, password or database", null, e);
            case "08004" ->
                new FeedException(
                        ErrorCode.FEED_SETUP,
                        table,
                        "the server asks for a password or for TLS, which the feed's settings lack",
                        "give the feed a URL and properties of its own",
                        e);
            case "42501" ->
                new FeedException(
                        ErrorCode.FEED_SETUP,
                        table,
                        "the role lacks a privilege, such as USAGE on the table's schema",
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
