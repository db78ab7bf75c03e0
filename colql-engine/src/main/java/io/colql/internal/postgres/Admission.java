package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Brings tables into a database's stream, on a thread of its own.
 *
 * <p>Only a new slot gives a snapshot that fits a stream exactly. So tables that start, or must reload, get a new slot and
 * load side by side under its snapshot, while the old slot goes on serving the others. The old stream then stops past the
 * new slot's start, and the new one takes over all tables. If the server has no second slot to spare, the old stream stops
 * first, and all tables load again.
 */
final class Admission {
    private static final String NO_FREE_SLOT = "53400";
    private static final String NO_FREE_CONNECTION = "53300";
    private static final String NO_PRIVILEGE = "42501";

    /** How often to ask whether the server is still there, while it makes a slot. */
    private static final long PROBE_SECONDS = 5;

    private static final long LONGEST_WAIT_FOR_MORE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long LOOK_FOR_MORE_MILLIS = 20;

    private final Database database;
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final List<Member> putOff = new ArrayList<>();
    private final Semaphore events = new Semaphore(0);
    private @Nullable ChangeStream stream;

    // What it must let go of, unless a stream takes them over.
    private volatile @Nullable Sql openSql;
    private volatile @Nullable Slot openSlot;

    Admission(Database database, @Nullable ChangeStream stream) {
        this.database = database;
        this.stream = stream;
    }

    /** Takes the tables out of a list. */
    void take(List<Member> waiting) {
        members.addAll(waiting);
        waiting.clear();
    }

    /** Hears that a table has come, loaded or gone. */
    void wake() {
        events.release();
    }

    /** A failure ends the new tables, and any other that it has left without a stream. */
    void run() {
        try {
            Member first = members.get(0);
            Sql sql = Sql.connect(first.login());
            openSql = sql;
            first.viewpoint().checkSameServer(sql);
            if (stream != null && !stream.hasMembers()) {
                stopOldStream(sql, 0);
            }
            Slot.Origin origin = createSlot(sql, first);
            load(origin);
            if (members.stream().anyMatch(Member::isActive)) {
                takeOver(sql, origin);
            }
        } catch (Throwable failure) {
            members.forEach(member -> member.end(failure));
        } finally {
            closeSlot();
            Sql sql = openSql;
            if (sql != null) {
                sql.abort();
            }
            database.admitted(stream, putOff);
        }
    }

    private Slot.Origin createSlot(Sql sql, Member first) throws SQLException, InterruptedException {
        try {
            return tryNewSlot(sql, first);
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (state.equals(NO_PRIVILEGE)) {
                members.stream()
                        .filter(member -> !member.login().equals(first.login()))
                        .forEach(putOff::add);
                members.removeAll(putOff);
                refuse("the role may not replicate", ServerInspection.replicationGrant(sql), e);
            } else if (state.equals(NO_FREE_SLOT) || state.equals(NO_FREE_CONNECTION)) {
                // A table that will probably stop again is not worth a reload of all the others.
                if (stream != null
                        && !members.stream().allMatch(member -> member.sink().isRetry())) {
                    closeSlot();
                    stopOldStream(sql, 0);
                    return createSlot(sql, first);
                }
                boolean slots = state.equals(NO_FREE_SLOT);
                String setting = slots ? "max_replication_slots" : "max_wal_senders";
                String more = sql.text("select current_setting(?)::int + 10", setting);
                refuse(
                        "the server has no free replication " + (slots ? "slot" : "connection"),
                        "ALTER SYSTEM SET " + setting + " = " + more + "; -- and restart the server",
                        e);
            }
            throw e;
        }
    }

    private void refuse(String detail, String remedy, SQLException cause) {
        for (Member member : members) {
            member.end(new FeedException(ErrorCode.FEED_SETUP, member.sink().table(), detail, remedy, cause));
        }
    }

    /** The server is rightly silent while it waits for open transactions, so the other connection tells if it is gone. */
    private Slot.Origin tryNewSlot(Sql sql, Member first) throws SQLException, InterruptedException {
        Sql replication = Sql.connectForReplication(first.login());
        Slot slot = new Slot(replication);
        openSlot = slot;
        first.viewpoint().checkSameServer(replication);
        database.handOverWaiting(this);
        members.forEach(member -> member.sink().activity("waiting for the database's open transactions to end"));
        Slot.Creation creation = slot.create(this::wake);
        while (!creation.isDone()) {
            if (members.stream().noneMatch(Member::isActive)) {
                throw new SQLException("No table is waiting", "08003");
            } else if (!events.tryAcquire(PROBE_SECONDS, TimeUnit.SECONDS)) {
                sql.holds("true");
            }
        }
        return creation.origin();
    }

    /**
     * While no older stream runs, no table can be ahead of the snapshot, so those that come meanwhile share it too. Beside
     * such a stream they wait for the next slot, since this one's snapshot could take them back in time.
     */
    private void load(Slot.Origin origin) throws InterruptedException {
        long start = System.nanoTime();
        for (int asked = 0; ; ) {
            // A small table would otherwise be done before the last of a schema's has been inspected.
            boolean expectsMore = stream == null
                    && System.nanoTime() - start < LONGEST_WAIT_FOR_MORE_NANOS
                    && Database.expectsMoreLike(members);
            if (stream == null) {
                database.handOverWaiting(this);
            }
            for (; asked < members.size(); asked++) {
                members.get(asked).askToLoad(origin, this::wake);
            }
            if (members.stream().anyMatch(Member::isLoading)) {
                events.acquire();
            } else if (!expectsMore) {
                return;
            } else if (events.tryAcquire(LOOK_FOR_MORE_MILLIS, TimeUnit.MILLISECONDS)) {
                events.drainPermits();
            }
        }
    }

    private void takeOver(Sql sql, Slot.Origin origin) throws SQLException {
        if (stream != null) {
            stopOldStream(sql, origin.lsn());
        }
        ChangeStream next = new ChangeStream(
                sql,
                Objects.requireNonNull(openSlot),
                database.lockstep(),
                members.stream().filter(Member::isActive).toList());
        next.start(origin.lsn());
        stream = next;
        openSql = null;
        openSlot = null;
    }

    /** Stops the stream at or past an LSN, takes its tables, and waits for the server to drop its slot. */
    private void stopOldStream(Sql sql, long lsn) throws SQLException {
        ChangeStream old = Objects.requireNonNull(stream);
        boolean wasRunning = old.hasMembers();
        if (wasRunning) {
            sql.emitBarrier(); // So that there is a commit to stop at.
        }
        members.addAll(old.stopAt(lsn));
        stream = null;
        if (wasRunning) {
            sql.awaitEndOf("exists (select from pg_replication_slots where slot_name = ?::name)", old.slotName());
        }
    }

    private void closeSlot() {
        Slot slot = openSlot;
        if (slot != null) {
            slot.close();
        }
    }
}
