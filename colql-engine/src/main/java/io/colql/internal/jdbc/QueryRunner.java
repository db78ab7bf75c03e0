package io.colql.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a query for one load, on a connection borrowed each time. All the runs share the load's timeout. */
final class QueryRunner {
    /** Work on a query that is ready to run. */
    @FunctionalInterface
    interface Work<R> {
        R on(Prepared query) throws SQLException;
    }

    /** A statement with its parameters bound. */
    record Prepared(Dialect dialect, PreparedStatement statement, Watchdog watchdog) {
        /** Use in place of {@code next()}: a query that was cancelled may end as if it had no more rows. */
        boolean advance(ResultSet result) throws SQLException {
            boolean more = result.next();
            if (watchdog.hasExpired()) {
                throw new Watchdog.Expired(null);
            }
            return more;
        }
    }

    private final JdbcQuery query;
    private final ZoneId zone;
    private final boolean polls;
    private long nanosLeft;

    /** A feed that {@code polls} is in no caller's transaction, and needs its queries to agree on the zone. */
    QueryRunner(JdbcQuery query, ZoneId zone, boolean polls) {
        this.polls = polls;
        this.query = query;
        this.zone = zone;
        this.nanosLeft = TimeUnit.SECONDS.toNanos(query.timeoutSeconds());
    }

    <R> R run(Work<R> work) throws SQLException {
        long start = System.nanoTime();
        List<@Nullable Object> parameters = Parameters.normalize(query.parameters(), zone);
        try (Connection connection = query.dataSource().getConnection();
                Session session = new Session(connection);
                Watchdog watchdog = new Watchdog(connection)) {
            if (query.timeoutSeconds() > 0) {
                watchdog.start(nanosLeft - (System.nanoTime() - start));
            }
            Dialect dialect = Dialect.of(session, zone);
            if (!session.ownsTransaction() && (polls || (!session.isLentBySpring() && dialect.isIdle()))) {
                session.ownTransaction();
            }
            dialect.pinSettings(parameters, polls || parameters.stream().anyMatch(Temporal.class::isInstance));
            try (PreparedStatement statement = dialect.prepare(query.sql(), parameters, query.fetchSize())) {
                watchdog.guard(statement);
                return work.on(new Prepared(dialect, statement, watchdog));
            } catch (SQLException e) {
                throw watchdog.hasExpired() && !(e instanceof Watchdog.Expired) ? new Watchdog.Expired(e) : e;
            }
        } finally {
            nanosLeft -= System.nanoTime() - start;
        }
    }
}
