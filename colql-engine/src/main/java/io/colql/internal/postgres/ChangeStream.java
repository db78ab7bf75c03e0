package io.colql.internal.postgres;

import io.colql.internal.feed.JointCommit;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.util.Daemons;
import io.colql.internal.version.Lockstep;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Applies a slot's messages to a fixed set of tables, on a thread of its own, and watches the catalog for them. It
 * commits whole transactions to all its tables at once.
 */
final class ChangeStream {
    private static final ThreadFactory THREADS = Daemons.named("colql-postgres-");
    private static final long NANOS_BETWEEN_CHECKS = TimeUnit.SECONDS.toNanos(1);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(8);

    private record Transaction(long lsn) {
        @Override
        public String toString() {
            return "the transaction that commits at "
                    + LogSequenceNumber.valueOf(lsn).asString();
        }
    }

    /** A message that describes a table, from after its id. */
    private record Description(int oid, ByteBuffer message) {}

    private final Sql sql;
    private final Slot slot;
    private final Lockstep lockstep;
    private final List<Member> members;
    private final Heartbeat heartbeat;
    private final Thread thread = THREADS.newThread(this::run);

    /** The tables that are at the stream's own place. Those that an older stream has brought further join later. */
    private final List<Member> joined = new ArrayList<>();

    /** The descriptions since the last change. */
    private final List<Description> described = new ArrayList<>();

    private long checkedAt = System.nanoTime();
    private boolean inTransaction;

    /** The end of the last transaction, and its time as a {@link System#nanoTime}. */
    private long lastEnd;

    private long lastEndNanos;

    /** The server has sent all that committed before this. */
    private long passed;

    private volatile long stopAt = Long.MAX_VALUE;

    /** Takes over the connection and the slot once it has started. */
    ChangeStream(Sql sql, Slot slot, Lockstep lockstep, List<Member> members) {
        this.sql = sql;
        this.slot = slot;
        this.lockstep = lockstep;
        this.members = members;
        this.heartbeat = new Heartbeat(sql);
    }

    void start(long lsn) throws SQLException {
        lastEnd = lsn;
        members.stream().filter(member -> member.isNotAheadOf(lsn)).forEach(joined::add);
        beat();
        slot.start(members.stream().map(Member::publication).collect(Collectors.toSet()));
        for (Member member : members) {
            member.sink().expectHeartbeats(LONGEST_SILENCE);
            member.sink().onWake(slot.inbox()::wake);
        }
        thread.start();
    }

    String slotName() {
        return slot.name();
    }

    boolean hasMembers() {
        return members.stream().anyMatch(Member::isActive);
    }

    /**
     * Ends the stream between two transactions, at or past an LSN, and returns the tables that it still had. It cannot be
     * interrupted, since they would then be left with no stream.
     */
    List<Member> stopAt(long lsn) {
        stopAt = lsn;
        slot.inbox().wake();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return members.stream().filter(Member::isActive).toList();
    }

    /** Ends the stream if its last table has left. */
    void closeIfUnused() {
        if (!hasMembers()) {
            slot.close();
            sql.abort();
        }
    }

    private boolean isStopped() {
        return !inTransaction && lastEnd >= stopAt;
    }

    private void run() {
        try (sql;
                slot) {
            while (hasMembers() && !isStopped()) {
                answerWaiters();
                List<ByteBuffer> messages = slot.inbox().take(checkedAt + NANOS_BETWEEN_CHECKS - System.nanoTime());
                apply(messages);
                if (heartbeat.isDue()) {
                    beat();
                }
                if (!messages.isEmpty()) {
                    heartbeat
                            .reachedAt(passed)
                            .ifPresent(nanos ->
                                    forEach(joined, member -> member.sink().confirm(nanos)));
                }
                if (System.nanoTime() - checkedAt >= NANOS_BETWEEN_CHECKS) {
                    forEach(members, member -> member.checkCatalog(sql));
                    checkedAt = System.nanoTime();
                }
            }
        } catch (Throwable thrown) {
            Throwable failure =
                    thrown instanceof ExecutionException ? Objects.requireNonNull(thrown.getCause()) : thrown;
            // A publication was dropped or altered, which a new run will either find mended or explain.
            boolean unpublished = failure instanceof SQLException e
                    && List.of("42704", "0A000").contains(String.valueOf(e.getSQLState()));
            members.forEach(
                    member -> member.end(unpublished ? new ReloadNeeded("a publication has changed") : failure));
        }
    }

    /**
     * The server takes what the slot reports for a standby's acknowledgement. So the slot acknowledges only what had
     * arrived before the server last showed that it does not count the feed among its synchronous standbys.
     */
    private void beat() throws SQLException {
        long received = slot.received();
        String standbyNames = heartbeat.beat();
        forEach(
                members,
                member -> ServerInspection.checkNotSynchronous(
                        standbyNames, slot.applicationName(), member.sink().table()));
        if (hasMembers()) {
            slot.release(received);
        }
    }

    /** A change of the catalog counts among what was committed before the call, so it is looked for too. */
    private void answerWaiters() throws SQLException {
        List<Member> waiting = members.stream()
                .filter(member -> member.isActive() && member.wantsBarrier())
                .toList();
        if (!waiting.isEmpty()) {
            waiting.forEach(Member::takeMark);
            long barrier = sql.emitBarrier();
            forEach(waiting, member -> {
                member.awaitBarrier(barrier);
                member.checkCatalog(sql);
            });
        }
    }

    private void apply(List<ByteBuffer> messages) {
        int lastCommit = messages.size() - 1;
        while (lastCommit >= 0 && !Message.isCommit(messages.get(lastCommit))) {
            lastCommit--;
        }
        for (int i = 0; i < messages.size() && !(i > lastCommit && isStopped()); i++) {
            apply(messages.get(i), i < lastCommit);
        }
    }

    private void apply(ByteBuffer message, boolean moreAtHand) {
        byte type = message.get();
        switch (type) {
            case 'B' -> {
                Transaction transaction = new Transaction(message.getLong());
                message.getLong(); // Its time.
                long id = Integer.toUnsignedLong(message.getInt());
                inTransaction = true;
                forEach(members, member -> member.begin(id, transaction.lsn(), transaction));
            }
            case 'C' -> {
                message.get(); // Flags,
                message.getLong(); // and where the commit's record starts.
                endTransaction(message.getLong(), heartbeat.nanosAt(message.getLong()), moreAtHand);
            }
            case 'R' -> described.add(new Description(message.getInt(), message));
            case 'I', 'U', 'D' -> {
                int oid = message.getInt();
                if (!described.isEmpty()) {
                    describe(oid);
                }
                route(oid, message, member -> member.change(type, message));
            }
            case 'T' -> {
                for (Description table : described) {
                    route(table.oid(), table.message(), member -> member.describe(sql, table.message()));
                }
                described.clear();
                int tables = message.getInt();
                message.get(); // Options.
                for (; tables > 0; tables--) {
                    route(message.getInt(), message, member -> member.reloadFor("the table was truncated"));
                }
            }
            case Slot.KEEPALIVE -> passed = inTransaction ? passed : Math.max(passed, message.getLong());
            default -> {} // Origins, types and applications' messages say nothing about rows.
        }
    }

    /** Before a change, the server describes the table that it names the change by, and the partition that it is made in. */
    private void describe(int oid) {
        for (Description table : described) {
            ByteBuffer message = table.message();
            if (table.oid() == oid) {
                route(oid, message, member -> member.describe(sql, message));
            } else {
                route(oid, message, member -> member.describePartition(table.oid(), message));
                route(table.oid(), message, member -> member.reloadFor("its changes come under another name"));
            }
        }
        described.clear();
    }

    /** Commits the transactions so far, unless more are at hand and fit. */
    private void endTransaction(long end, long nanos, boolean moreAtHand) {
        inTransaction = false;
        lastEnd = end;
        lastEndNanos = nanos;
        passed = Math.max(passed, end);
        boolean due = !moreAtHand;
        for (Member member : joined) {
            if (member.isActive()) {
                member.sink().endTransaction();
                due |= member.sink().isFull();
            }
        }
        List<Member> arriving = joined.size() == members.size()
                ? List.of()
                : members.stream()
                        .filter(member -> !joined.contains(member) && member.isNotAheadOf(end))
                        .toList();
        if (due || !arriving.isEmpty()) {
            commit();
        }
        // Only now, so that a table that stops at an earlier transaction never shares a moment with one that is ahead.
        if (joined.addAll(arriving)) {
            commit();
        }
    }

    private void commit() {
        List<TableSink> sinks =
                joined.stream().filter(Member::isActive).map(Member::sink).toList();
        JointCommit.commit(
                lockstep,
                sinks,
                (sink, failure) -> joined.stream()
                        .filter(member -> member.sink().equals(sink))
                        .forEach(member -> member.end(failure)));
        forEach(joined, member -> member.committed(lastEnd, lastEndNanos));
    }

    @FunctionalInterface
    private interface Action {
        void on(Member member) throws SQLException;
    }

    private static void forEach(List<Member> members, Action action) {
        for (Member member : members) {
            member.attempt(() -> action.on(member));
        }
    }

    /** Several tables may follow the same one, and each reads the message anew. */
    private void route(int oid, ByteBuffer message, Action action) {
        int start = message.position();
        for (Member member : members) {
            if (member.oid() == oid) {
                member.attempt(() -> action.on(member));
                message.position(start);
            }
        }
    }
}
