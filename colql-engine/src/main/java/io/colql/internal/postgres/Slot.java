package io.colql.internal.postgres;

import io.colql.internal.util.Daemons;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A temporary replication slot, which the server drops with its connection, and the thread that reads it.
 *
 * <p>It speaks the streaming protocol itself, which is three messages. The driver's stream can only be polled, which
 * costs CPU or delay, or else blocks without showing the keepalives that let the server free its log.
 */
final class Slot implements AutoCloseable {
    private static final ThreadFactory THREADS = Daemons.named("colql-postgres-reader-");

    /** The server asks for a sign of life after half of this, so a longer silence is a lost connection. */
    private static final int TIMEOUT_SECONDS = 60;

    private static final long NANOS_BETWEEN_REPLIES = TimeUnit.MILLISECONDS.toNanos(100);

    /** A type, two LSNs and a time come before the plug-in's message. */
    private static final int DATA_HEADER_BYTES = 25;

    private static final int KEEPALIVE_WANTS_REPLY = 17;
    private static final int STATUS_BYTES = 34;

    /** Where a slot starts, and the exported snapshot that shows the rows as they are there. */
    record Origin(long lsn, String snapshot) {}

    private final Sql sql;
    private final String name = "colql_" + UUID.randomUUID().toString().replace("-", "");
    private final Inbox inbox = new Inbox();
    private long received;
    private long repliedAt = System.nanoTime();

    Slot(Sql replication) {
        this.sql = replication;
    }

    String name() {
        return name;
    }

    Inbox inbox() {
        return inbox;
    }

    /** Waits for the write transactions that are open. The snapshot lasts until {@link #start}. */
    Origin create() throws SQLException {
        return sql.list(
                        "CREATE_REPLICATION_SLOT " + name + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
                        row -> new Origin(
                                LogSequenceNumber.valueOf(row.getString("consistent_point"))
                                        .asLong(),
                                row.getString("snapshot_name")))
                .get(0);
    }

    void start(Collection<String> publications) throws SQLException {
        String names = publications.stream().map(Sql::identifier).collect(Collectors.joining(","));
        sql.execute("set wal_sender_timeout = '" + TIMEOUT_SECONDS + "s'");
        sql.timeOutAfter(TIMEOUT_SECONDS);
        CopyDual copy = sql.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + name + " LOGICAL 0/0 (proto_version '1', messages 'true', "
                        + "publication_names '" + names.replace("'", "''") + "')");
        THREADS.newThread(() -> read(copy)).start();
    }

    private void read(CopyDual copy) {
        try {
            for (byte[] bytes = copy.readFromCopy(); bytes != null; bytes = copy.readFromCopy()) {
                ByteBuffer message = ByteBuffer.wrap(bytes);
                received = Math.max(received, message.getLong(1));
                if (bytes[0] == 'w') {
                    message.position(DATA_HEADER_BYTES);
                    while (!inbox.offer(message)) {
                        reply(copy); // The table is behind, and the server keeps the rest meanwhile.
                    }
                }
                boolean asked = bytes[0] == 'k' && bytes[KEEPALIVE_WANTS_REPLY] != 0;
                if (asked || System.nanoTime() - repliedAt > NANOS_BETWEEN_REPLIES) {
                    reply(copy);
                }
            }
            inbox.fail(new SQLException("The server ended the stream", "08006"));
        } catch (Throwable failure) {
            inbox.fail(failure);
        }
    }

    /** Lets the server forget all that has arrived, applied or not: no later stream goes on from this slot. */
    private void reply(CopyDual copy) throws SQLException {
        ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r');
        status.putLong(received).putLong(received).putLong(received).putLong(Message.serverMicros());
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
