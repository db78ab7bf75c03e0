package io.colql.internal.postgres;

import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.util.Daemons;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.postgresql.replication.LogSequenceNumber;

/** Applies a slot's messages to a fixed set of tables, on a thread of its own, and watches the catalog for them. */
final class ChangeStream {
    private static final ThreadFactory THREADS = Daemons.named("colql-postgres-");
    private static final long NANOS_BETWEEN_CHECKS = TimeUnit.SECONDS.toNanos(1);
    private static final int TIMEOUT_SECONDS = 30;

    private record Transaction(long lsn) {
        @Override
        public String toString() {
            return "the transaction that commits at "
                    + LogSequenceNumber.valueOf(lsn).asString();
        }
    }

    private final Sql sql;
    private final Slot slot;
    private final List<Member> members;
    private final Thread thread = THREADS.newThread(this::run);

    /** How far the server's clock is ahead of ours, in microseconds. */
    private long clockOffset;

    private long checkedAt = System.nanoTime();
    private boolean idle;
    private long transactionId;

    /** The end of the last transaction, unless another has begun. */
    private long restingAt;

    private volatile long stopAt = Long.MAX_VALUE;

    /** Takes over the connection and the slot once it has started. */
    ChangeStream(Sql sql, Slot slot, List<Member> members) {
        this.sql = sql;
        this.slot = slot;
        this.members = members;
    }

    void start() throws SQLException {
        sql.timeOutAfter(TIMEOUT_SECONDS);
        String now = "select (extract(epoch from clock_timestamp() - '2000-01-01Z') * 1000000)::int8";
        clockOffset = Long.parseLong(sql.text(now)) - Message.serverMicros();
        slot.start(members.stream().map(Member::publication).collect(Collectors.toSet()));
        members.forEach(member -> member.sink().onWake(slot.inbox()::wake));
        thread.start();
    }

    String slotName() {
        return slot.name();
    }

    private boolean hasMembers() {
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

    private void run() {
        try (sql;
                slot) {
            while (hasMembers() && restingAt < stopAt) {
                answerWaiters();
                List<ByteBuffer> messages = slot.inbox().take(checkedAt + NANOS_BETWEEN_CHECKS - System.nanoTime());
                idle &= messages.isEmpty();
                apply(messages);
                if (System.nanoTime() - checkedAt >= NANOS_BETWEEN_CHECKS) {
                    checkCatalog();
                }
            }
        } catch (Throwable thrown) {
            Throwable failure =
                    thrown instanceof ExecutionException ? Objects.requireNonNull(thrown.getCause()) : thrown;
            // The publication was dropped, which a new run will either find mended or explain.
            boolean unpublished = failure instanceof SQLException e && "42704".equals(e.getSQLState());
            members.forEach(member -> member.end(unpublished ? new ReloadNeeded("a publication is gone") : failure));
        }
    }

    private void checkCatalog() {
        for (Member member : members) {
            member.attempt(() -> {
                member.checkCatalog(sql);
                if (idle) {
                    member.sink().lag(Duration.ZERO);
                }
            });
        }
        checkedAt = System.nanoTime();
        idle = true;
    }

    /** A change of the catalog counts among what was committed before the call, so it is looked for too. */
    private void answerWaiters() throws SQLException {
        List<Member> waiting = members.stream()
                .filter(member -> member.isActive() && member.wantsBarrier())
                .toList();
        if (!waiting.isEmpty()) {
            waiting.forEach(Member::takeMark);
            long barrier = sql.emitBarrier();
            for (Member member : waiting) {
                member.awaitBarrier(barrier);
                member.attempt(() -> member.checkCatalog(sql));
            }
        }
    }

    private void apply(List<ByteBuffer> messages) {
        int lastCommit = messages.size() - 1;
        while (lastCommit >= 0 && !Message.isCommit(messages.get(lastCommit))) {
            lastCommit--;
        }
        for (int i = 0; i < messages.size() && !(i > lastCommit && restingAt >= stopAt); i++) {
            apply(messages.get(i), i < lastCommit);
        }
    }

    private void apply(ByteBuffer message, boolean moreAtHand) {
        byte type = message.get();
        switch (type) {
            case 'B' -> {
                Transaction transaction = new Transaction(message.getLong());
                message.getLong(); // Its time.
                transactionId = Integer.toUnsignedLong(message.getInt());
                restingAt = -1;
                forEach(member -> member.begin(transaction.lsn(), transaction));
            }
            case 'C' -> {
                message.get(); // Flags,
                message.getLong(); // and where the commit's record starts.
                long end = message.getLong();
                Duration lag = Duration.of(Message.serverMicros() + clockOffset - message.getLong(), ChronoUnit.MICROS);
                forEach(member -> member.commit(end, moreAtHand, lag));
                restingAt = end;
            }
            case 'I', 'U', 'D', 'R' -> route(type, message.getInt(), message);
            case 'T' -> {
                int tables = message.getInt();
                message.get(); // Options.
                for (; tables > 0; tables--) {
                    route(type, message.getInt(), message);
                }
            }
            default -> {} // Origins, types and applications' messages say nothing about rows.
        }
    }

    private void forEach(Consumer<Member> action) {
        for (Member member : members) {
            member.attempt(() -> action.accept(member));
        }
    }

    /** Several tables may follow the same one, and each reads the message anew. */
    private void route(byte type, int oid, ByteBuffer message) {
        int start = message.position();
        for (Member member : members) {
            if (member.oid() == oid) {
                message.position(start);
                member.attempt(() -> {
                    switch (type) {
                        case 'R' -> {
                            // The stream can bring a commit just before other sessions see what it did to the catalog.
                            sql.awaitEndOf(
                                    "exists (select from pg_locks where transactionid::text = ?::text)", transactionId);
                            member.describe(sql, message);
                        }
                        case 'T' -> member.truncate();
                        default -> member.change(type, message);
                    }
                });
            }
        }
    }
}
