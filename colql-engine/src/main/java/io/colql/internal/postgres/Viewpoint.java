package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What decides which table a name means, and which of its rows a query sees. A pool may set it on each connection, as
 * HikariCP's {@code schema} and {@code connectionInitSql} do, so the feed asks a pooled connection and then takes it on.
 *
 * @param server tells this run of this server from any other, whatever address it is reached by
 */
record Viewpoint(String server, String database, String role, String searchPath) {
    private static final String QUERY = """
            select concat_ws(' ', extract(epoch from pg_postmaster_start_time()), current_setting('port')),
                current_database(), current_user, current_setting('search_path')""";

    /**
     * Returns what the application's queries see, and sets one of the feed's own connections to it.
     *
     * @param pool null if the feed was given a URL, whose own viewpoint then counts
     */
    static Viewpoint find(Sql own, @Nullable DataSource pool, String table) throws SQLException {
        own.execute("reset role; reset search_path");
        Viewpoint ours = of(own);
        if (pool == null) {
            return ours;
        }
        Viewpoint pooled;
        try (Connection connection = pool.getConnection()) {
            pooled = of(new Sql(connection));
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        }
        if (!pooled.database.equals(ours.database)) {
            String detail = "the data source reads another database than its URL names";
            throw new FeedException(ErrorCode.FEED_SETUP, table, detail, "give the feed a URL of its own", null);
        }
        Viewpoint wanted = new Viewpoint(ours.server, ours.database, pooled.role, pooled.searchPath);
        if (!own.holds("pg_has_role(session_user, ?::name, 'member')", wanted.role)) {
            String detail =
                    "the data source reads as the role " + wanted.role + ", which the feed's user cannot become";
            throw new FeedException(ErrorCode.FEED_SETUP, table, detail, "give the feed a URL of its own", null);
        }
        wanted.applyTo(own);
        return wanted;
    }

    private static Viewpoint of(Sql sql) throws SQLException {
        return sql.list(
                        QUERY,
                        row -> new Viewpoint(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .get(0);
    }

    void applyTo(Sql sql) throws SQLException {
        sql.texts("select set_config('role', ?, false), set_config('search_path', ?, false)", role, searchPath);
    }

    /** Fails if a new connection has reached another server, as after a failover, whose log has nothing to do with this one's. */
    void checkSameServer(Sql sql) throws SQLException {
        if (!of(sql).server.equals(server)) {
            throw new SQLException("The server has changed", "08006");
        }
    }
}
