package io.colql.internal.postgres;

import io.colql.internal.util.Daemons;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A temporary replication slot, which the server drops with its connection, and the thread that reads it.
 *
 * <p>It speaks the streaming protocol itself, which is three messages. The driver's stream can only be polled, which
 * costs CPU or delay, or else blocks without showing the keepalives that let the server free its log.
 */
final class Slot implements AutoCloseable {
    private static final ThreadFactory THREADS = Daemons.named("colql-postgres-reader-");

    /** The type of the server's sign of life, which goes to the inbox among the plug-in's messages. An LSN follows it. */
    static final byte KEEPALIVE = 'k';

    /** Either side takes this long a silence for a lost connection. The server asks for a sign of life after half of it. */
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** The server may rightly be silent for long while it makes a slot, so this only ends a wait for a lost one. */
    private static final Duration CREATION_TIMEOUT = Duration.ofMinutes(10);

    /** How long an idle stream is left alone before the server is asked for a sign of life. */
    private static final Duration PING_INTERVAL = Duration.ofMillis(500);

    private static final long NANOS_BETWEEN_REPLIES = TimeUnit.MILLISECONDS.toNanos(100);

    /** A type, two LSNs and a time come before the plug-in's message. */
    private static final int DATA_HEADER_BYTES = 25;

    private static final int KEEPALIVE_WANTS_REPLY = 17;
    private static final int STATUS_BYTES = 34;

    /**
     * Where a slot starts, and the exported snapshot that shows the rows as they are there.
     *
     * @param nanos a {@link System#nanoTime} before that place
     */
    record Origin(long lsn, String snapshot, long nanos) {}

    /** A slot that the server is making. */
    record Creation(CompletableFuture<Origin> future) {
        boolean isDone() {
            return future.isDone();
        }

        Origin origin() throws SQLException {
            try {
                return future.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
            }
        }
    }

    private final Sql sql;
    private final String name = "colql_" + UUID.randomUUID().toString().replace("-", "");
    private final Inbox inbox = new Inbox();
    private String applicationName = "";
    private volatile long received;
    private volatile long released;
    private long repliedAt = System.nanoTime();

    Slot(Sql replication) {
        this.sql = replication;
    }

    String name() {
        return name;
    }

    /** Returns the name by which the server knows this connection among its standbys. */
    String applicationName() {
        return applicationName;
    }

    Inbox inbox() {
        return inbox;
    }

    /** Has the server make the slot, for which it waits for the write transactions that are open. The snapshot lasts until {@link #start}. */
    Creation create(Runnable whenDone) throws SQLException {
        applicationName = sql.text("show application_name");
        sql.timeOutAfter(CREATION_TIMEOUT);
        long start = System.nanoTime();
        CompletableFuture<Origin> future = new CompletableFuture<>();
        THREADS.newThread(() -> {
                    try {
                        future.complete(sql.list(
                                        "CREATE_REPLICATION_SLOT " + name
                                                + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
                                        row -> new Origin(
                                                LogSequenceNumber.valueOf(row.getString("consistent_point"))
                                                        .asLong(),
                                                row.getString("snapshot_name"),
                                                start))
                                .get(0));
                    } catch (Throwable failure) {
                        future.completeExceptionally(failure);
                    }
                    whenDone.run();
                })
                .start();
        return new Creation(future);
    }

    void start(Collection<String> publications) throws SQLException {
        String names = publications.stream().map(Sql::identifier).collect(Collectors.joining(","));
        sql.timeOutAfter(TIMEOUT);
        sql.execute("set wal_sender_timeout = " + TIMEOUT.toMillis());
        CopyDual copy = sql.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + name + " LOGICAL 0/0 (proto_version '1', messages 'true', "
                        + "publication_names '" + names.replace("'", "''") + "')");
        PGStream socket = socket();
        THREADS.newThread(() -> read(copy, socket)).start();
    }

    /** Returns how far the stream has arrived, applied or not. */
    long received() {
        return received;
    }

    /** Lets the server forget its log up to an LSN that has arrived: no later stream goes on from this slot. */
    void release(long lsn) {
        released = lsn;
    }

    private void read(CopyDual copy, PGStream socket) {
        try {
            boolean inTransaction = false;
            for (byte[] bytes = copy.readFromCopy(); bytes != null; ) {
                ByteBuffer message = ByteBuffer.wrap(bytes);
                received = Math.max(received, message.getLong(1));
                boolean isKeepalive = bytes[0] == KEEPALIVE;
                if (!isKeepalive) {
                    message.position(DATA_HEADER_BYTES);
                    inTransaction = bytes[DATA_HEADER_BYTES] == 'B' || (inTransaction && !Message.isCommit(message));
                }
                while (!inbox.offer(message)) {
                    reply(copy, false); // The table is behind, and the server keeps the rest meanwhile.
                }
                boolean asked = isKeepalive && bytes[KEEPALIVE_WANTS_REPLY] != 0;
                if (asked || System.nanoTime() - repliedAt > NANOS_BETWEEN_REPLIES) {
                    reply(copy, false);
                }
                if (!inTransaction) {
                    pingUntilMessage(copy, socket);
                }
                bytes = copy.readFromCopy();
            }
            inbox.fail(new SQLException("The server ended the stream", "08006"));
        } catch (IOException failure) {
            inbox.fail(new SQLException("The stream's connection was lost", "08006", failure));
        } catch (Throwable failure) {
            inbox.fail(failure);
        }
    }

    /** Waits until the next message begins, and asks for signs of life meanwhile. */
    private void pingUntilMessage(CopyDual copy, PGStream socket) throws SQLException, IOException {
        socket.setNetworkTimeout((int) PING_INTERVAL.toMillis());
        for (long pings = 1; ; pings++) {
            try {
                socket.peekChar();
                socket.setNetworkTimeout((int) TIMEOUT.toMillis());
                return;
            } catch (SocketTimeoutException silence) {
                if (pings >= TIMEOUT.dividedBy(PING_INTERVAL)) {
                    throw silence;
                }
                reply(copy, true);
            }
        }
    }

    /**
     * The driver cannot write while it reads, and ends a copy whose read times out. It has no public way to wait for a
     * message for a limited time, but its socket's stream has.
     */
    private PGStream socket() throws SQLException {
        try {
            Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
            field.setAccessible(true);
            return (PGStream)
                    field.get(sql.connection().unwrap(BaseConnection.class).getQueryExecutor());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of pgjdbc is not supported", e);
        }
    }

    private void reply(CopyDual copy, boolean wantsAnswer) throws SQLException {
        long lsn = released;
        ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r');
        status.putLong(lsn).putLong(lsn).putLong(lsn).putLong(Message.serverMicros());
        status.put((byte) (wantsAnswer ? 1 : 0));
        copy.writeToCopy(status.array(), 0, STATUS_BYTES);
        copy.flushCopy();
        repliedAt = System.nanoTime();
    }

    @Override
    public void close() {
        sql.abort();
        inbox.fail(new SQLException("The slot was closed", "08003"));
    }
}
