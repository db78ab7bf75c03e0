package io.colql.internal.jdbc;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A query and its settings. A timeout of 0 is none. */
public record JdbcQuery(
        DataSource dataSource, String sql, List<@Nullable Object> parameters, int fetchSize, int timeoutSeconds) {

    public JdbcQuery withFetchSize(int rows) {
        return new JdbcQuery(dataSource, sql, parameters, rows, timeoutSeconds);
    }

    public JdbcQuery withTimeoutSeconds(int seconds) {
        return new JdbcQuery(dataSource, sql, parameters, fetchSize, seconds);
    }

    /** Hides the SQL and the parameters, which may be secret. */
    @Override
    public String toString() {
        return JdbcRows.NAME;
    }
}
