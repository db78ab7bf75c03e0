package io.colql.internal.postgres;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Finds out how old a stream's tables are, without writing to the database. It asks the server now and then where its
 * log ends. Once the stream has passed that place, the tables have all that was committed when it asked.
 */
final class Heartbeat {
    private static final long NANOS_BETWEEN_BEATS = TimeUnit.MILLISECONDS.toNanos(400);
    private static final int MOST_WAITING = 64;

    private static final String QUERY = """
            select pg_current_wal_flush_lsn()::text, current_setting('synchronous_standby_names'),
                (extract(epoch from clock_timestamp() - '2000-01-01Z') * 1000000)::int8""";

    private record Beat(long nanos, long lsn) {}

    private record Answer(long lsn, String standbyNames, long serverMicros) {}

    private final Sql sql;
    private final Deque<Beat> waiting = new ArrayDeque<>();
    private long lastAt = System.nanoTime() - NANOS_BETWEEN_BEATS;
    private long serverMicros;

    Heartbeat(Sql sql) {
        this.sql = sql;
    }

    boolean isDue() {
        return System.nanoTime() - lastAt >= NANOS_BETWEEN_BEATS;
    }

    /** Asks the server, and returns its {@code synchronous_standby_names}. */
    String beat() throws SQLException {
        long askedAt = System.nanoTime();
        Answer answer = sql.list(
                        QUERY,
                        row -> new Answer(
                                LogSequenceNumber.valueOf(row.getString(1)).asLong(), row.getString(2), row.getLong(3)))
                .get(0);
        lastAt = askedAt;
        serverMicros = answer.serverMicros();
        if (waiting.size() == MOST_WAITING) {
            waiting.removeLast();
        }
        waiting.addLast(new Beat(askedAt, answer.lsn()));
        return answer.standbyNames();
    }

    /** Returns the latest {@link System#nanoTime} that a stream at an LSN has newly reached, if there is one. */
    OptionalLong reachedAt(long lsn) {
        OptionalLong latest = OptionalLong.empty();
        while (!waiting.isEmpty() && waiting.getFirst().lsn() <= lsn) {
            latest = OptionalLong.of(waiting.removeFirst().nanos());
        }
        return latest;
    }

    /** Returns a time of the server's clock as a {@link System#nanoTime}, erring towards earlier. */
    long nanosAt(long micros) {
        return lastAt + TimeUnit.MICROSECONDS.toNanos(micros - serverMicros);
    }
}
