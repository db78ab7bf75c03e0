package io.colql.internal.jdbc;

import io.colql.ColumnType;
import io.colql.internal.jdbc.SqlColumn.Mapping;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** H2, whose sessions start in the JVM's zone. */
final class H2Dialect extends Dialect {
    H2Dialect(Session session, ZoneId zone) {
        super(session, zone);
    }

    @Override
    void pinSettings(List<@Nullable Object> parameters, boolean needsZone) throws SQLException {
        String before =
                session.run("select setting_value from information_schema.settings where setting_name = 'TIME ZONE'");
        session.run("set time zone ?", zone.getId());
        session.onClose(() -> session.run("set time zone ?", before));
    }

    /** An interval's text is a SQL literal. One of months or years is left as that, to be refused. */
    @Override
    @Nullable
    CellReader reader(SqlColumn column, ColumnType target) throws SQLException {
        boolean fixedLength = column.sqlType().matches("interval (day|hour|minute|second).*");
        return fixedLength && target.kind() == ColumnType.Kind.DURATION
                ? (result, index) -> result.getObject(index, Duration.class)
                : super.reader(column, target);
    }

    @Override
    Mapping mapping(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        // Its precision counts digits, wherever the point is.
        return sqlType.equals("decfloat") ? decimal(0, 0) : super.mapping(metadata, index, sqlType);
    }
}
