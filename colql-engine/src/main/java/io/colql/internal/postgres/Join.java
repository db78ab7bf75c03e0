package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.TableSink;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Brings one more table into a database's stream.
 *
 * <p>Only a new slot gives a snapshot that fits a stream exactly. So a table that joins, or must reload, makes a new slot and
 * loads under its snapshot, while the old slot goes on serving the others. The old stream then stops past the new slot's
 * start, and the new one takes over all tables. If the server has no second slot to spare, the old stream stops first, and all
 * tables load again.
 */
final class Join implements AutoCloseable {
    private static final String NO_FREE_SLOT = "53400";
    private static final String NO_FREE_CONNECTION = "53300";

    private final Login login;
    private final Member newcomer;
    private final List<Member> members = new ArrayList<>();
    private @Nullable ChangeStream stream;

    // What closing must let go of, until a stream has taken it over.
    private volatile @Nullable Sql openSql;
    private volatile @Nullable Slot openSlot;

    Join(Login login, Member newcomer, @Nullable ChangeStream stream) {
        this.stream = stream;
        this.login = login;
        this.newcomer = newcomer;
    }

    /** Returns the stream from now on. A failure ends the newcomer, and any other table that it has left without one. */
    @Nullable
    ChangeStream run() {
        TableSink sink = newcomer.sink();
        sink.activity("connecting");
        sink.onWake(() -> {
            if (!sink.isOpen()) {
                close(); // Waits on a socket ignore interrupts.
            }
        });
        members.add(newcomer);
        try {
            Sql sql = Sql.connect(login);
            openSql = sql;
            newcomer.inspect(sql);
            sink.activity("waiting for the database's open transactions to end");
            Slot.Origin origin = createSlot(sql);
            load(sql, origin);
            if (members.stream().anyMatch(Member::isActive)) {
                takeOver(sql, origin);
            }
        } catch (SQLException | RuntimeException | Error failure) {
            members.forEach(member -> member.end(failure));
        }
        return stream;
    }

    private Slot.Origin createSlot(Sql sql) throws SQLException {
        try {
            return tryNewSlot();
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            ChangeStream old = stream;
            if (state.equals("42501")) {
                String remedy = "ALTER ROLE " + sql.text("select quote_ident(session_user)") + " REPLICATION;";
                throw new FeedException(
                        ErrorCode.FEED_SETUP, newcomer.sink().table(), "the role may not replicate", remedy, e);
            } else if (!state.equals(NO_FREE_SLOT) && !state.equals(NO_FREE_CONNECTION)) {
                throw e;
            } else if (old == null) {
                throw noRoom(sql, e);
            }
            closeSlot();
            stop(old, sql, 0);
            return createSlot(sql);
        }
    }

    private Slot.Origin tryNewSlot() throws SQLException {
        Slot slot = new Slot(Sql.connectForReplication(login));
        openSlot = slot;
        return slot.create();
    }

    private FeedException noRoom(Sql sql, SQLException cause) throws SQLException {
        boolean slots = NO_FREE_SLOT.equals(cause.getSQLState());
        String setting = slots ? "max_replication_slots" : "max_wal_senders";
        String more = sql.text("select current_setting(?)::int + 10", setting);
        return new FeedException(
                ErrorCode.FEED_SETUP,
                newcomer.sink().table(),
                "the server has no free replication " + (slots ? "slot" : "connection"),
                "ALTER SYSTEM SET " + setting + " = " + more + "; -- and restart the server",
                cause);
    }

    private void load(Sql sql, Slot.Origin origin) throws SQLException {
        sql.connection().setAutoCommit(false);
        sql.execute("set transaction isolation level repeatable read, read only");
        sql.execute("set transaction snapshot '" + origin.snapshot() + "'");
        members.forEach(member -> member.attempt(() -> member.load(sql, origin.lsn())));
        sql.connection().rollback();
        sql.connection().setAutoCommit(true);
        members.forEach(member -> member.attempt(() -> member.finishLoad(sql)));
    }

    private void takeOver(Sql sql, Slot.Origin origin) throws SQLException {
        newcomer.sink().onWake(() -> {}); // From here on the connections serve other tables too.
        ChangeStream old = stream;
        if (old != null) {
            stop(old, sql, origin.lsn());
        }
        ChangeStream next = new ChangeStream(
                sql,
                Objects.requireNonNull(openSlot),
                members.stream().filter(Member::isActive).toList());
        next.start();
        stream = next;
        openSql = null;
        openSlot = null;
    }

    /** Stops a stream at or past an LSN, takes its tables, and waits for the server to drop its slot. */
    private void stop(ChangeStream old, Sql sql, long lsn) throws SQLException {
        sql.emitBarrier(); // So that there is a commit to stop at.
        members.addAll(old.stopAt(lsn));
        stream = null;
        sql.awaitEndOf("exists (select from pg_replication_slots where slot_name = ?::name)", old.slotName());
    }

    private void closeSlot() {
        Slot slot = openSlot;
        if (slot != null) {
            slot.close();
        }
    }

    @Override
    public void close() {
        closeSlot();
        Sql sql = openSql;
        if (sql != null) {
            sql.abort();
        }
    }
}
