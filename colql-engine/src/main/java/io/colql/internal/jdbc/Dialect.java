package io.colql.internal.jdbc;

import io.colql.ColumnType;
import io.colql.internal.jdbc.SqlColumn.Mapping;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to get exact values out of a database, and into its parameters, on one connection. This class does what JDBC
 * specifies. Each subclass holds all that one database and its drivers do otherwise.
 */
sealed class Dialect permits H2Dialect, MysqlDialect, PostgresDialect, SqliteDialect {
    private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;
    private static final int ORACLE_TIMESTAMP_WITH_LOCAL_ZONE = -102;
    private static final int ORACLE_BINARY_FLOAT = 100;
    private static final int ORACLE_BINARY_DOUBLE = 101;
    private static final int SQL_SERVER_DATETIMEOFFSET = -155;

    final Session session;

    /** The load's zone, which relates local times to instants. */
    final ZoneId zone;

    Dialect(Session session, ZoneId zone) {
        this.session = session;
        this.zone = zone.normalized();
    }

    static Dialect of(Session session, ZoneId zone) throws SQLException {
        return switch (String.valueOf(session.connection().getMetaData().getDatabaseProductName())) {
            case "H2" -> new H2Dialect(session, zone);
            case "MySQL", "MariaDB" -> new MysqlDialect(session, zone);
            case "PostgreSQL" -> new PostgresDialect(session, zone);
            case "SQLite" -> new SqliteDialect(session, zone);
            default -> new Dialect(session, zone);
        };
    }

    /** Returns a statement that is ready to stream its rows. The parameters are {@link Parameters normalized}. */
    final PreparedStatement prepare(String sql, List<@Nullable Object> parameters, int fetchSize) throws SQLException {
        PreparedStatement statement = newStatement(sql);
        session.onClose(statement::close); // In case a step below fails.
        statement.setFetchSize(fetchSize(fetchSize));
        bind(statement, sql, parameters);
        return statement;
    }

    /** Returns whether no transaction has begun on a connection whose auto-commit is off, if that can be told. */
    boolean isIdle() throws SQLException {
        return false;
    }

    /**
     * Sets, until the session closes, what a result depends on beside the query. A session that starts in the JVM's zone
     * always gets the load's instead, and one in a zone of the server's choice only if the query {@code needsZone}.
     */
    void pinSettings(List<@Nullable Object> parameters, boolean needsZone) throws SQLException {}

    PreparedStatement newStatement(String sql) throws SQLException {
        return session.connection().prepareStatement(sql);
    }

    int fetchSize(int rows) throws SQLException {
        return rows;
    }

    void bind(PreparedStatement statement, String sql, List<@Nullable Object> parameters) throws SQLException {
        for (int index = 1; index <= parameters.size(); index++) {
            Object value = parameters.get(index - 1);
            statement.setObject(index, value == null ? null : bindable(index, value));
        }
    }

    /** Returns a parameter as the driver must be given it. */
    Object bindable(int index, Object value) {
        return value instanceof Collection<?> elements ? elements.toArray() : value;
    }

    /** Returns the columns of a query, without running it if the driver can tell. */
    List<SqlColumn> describe(PreparedStatement statement) throws SQLException {
        ResultSetMetaData metadata;
        try {
            metadata = statement.getMetaData();
        } catch (SQLFeatureNotSupportedException e) {
            metadata = null;
        }
        return metadata != null ? columns(metadata) : describeByRunning(statement);
    }

    final List<SqlColumn> describeByRunning(PreparedStatement statement) throws SQLException {
        statement.setMaxRows(1);
        List<SqlColumn> columns;
        try (ResultSet result = statement.executeQuery()) {
            columns = columns(result.getMetaData());
        }
        statement.setMaxRows(0);
        return columns;
    }

    final List<SqlColumn> columns(ResultSetMetaData metadata) throws SQLException {
        List<SqlColumn> columns = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            String label = metadata.getColumnLabel(index);
            String name = label == null || label.isBlank() ? "column" + index : label;
            String sqlType = sqlType(metadata, index);
            boolean isArray = metadata.getColumnType(index) == Types.ARRAY;
            columns.add(new SqlColumn(
                    index,
                    name,
                    String.valueOf(metadata.getColumnTypeName(index)),
                    isArray,
                    mapping(metadata, index, sqlType)));
        }
        return columns;
    }

    static String sqlType(ResultSetMetaData metadata, int index) throws SQLException {
        return SqlColumn.sqlType(String.valueOf(metadata.getColumnTypeName(index)));
    }

    /** Returns the reader that fills a column of the given type, or null if nothing holds the SQL type. */
    @Nullable
    CellReader reader(SqlColumn column, ColumnType target) throws SQLException {
        CellReader usual = column.mapping().reader();
        if (usual == CellReader.INSTANT && target.kind() == ColumnType.Kind.OFFSET_DATETIME) {
            return CellReader.OFFSET_DATETIME;
        }
        return column.isArray() && target.elementType() != null ? CellReader.ARRAY : usual;
    }

    Mapping mapping(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        if (sqlType.equals("uuid") || sqlType.equals("uniqueidentifier")) {
            return Mapping.of(ColumnType.UUID, CellReader.TEXT);
        }
        return switch (metadata.getColumnType(index)) {
            case Types.BOOLEAN -> Mapping.of(ColumnType.BOOLEAN, CellReader.BOOLEAN);
            // A string of bits has a length above 1, or -1 if that is unknown.
            case Types.BIT ->
                metadata.getPrecision(index) > 1 || metadata.getPrecision(index) < 0
                        ? Mapping.TEXT
                        : Mapping.of(ColumnType.BOOLEAN, CellReader.BOOLEAN);
            case Types.TINYINT -> whole(metadata.isSigned(index) ? ColumnType.INT8 : ColumnType.UINT8);
            case Types.SMALLINT -> whole(metadata.isSigned(index) ? ColumnType.INT16 : ColumnType.UINT16);
            case Types.INTEGER -> whole(metadata.isSigned(index) ? ColumnType.INT32 : ColumnType.UINT32);
            case Types.BIGINT -> whole(ColumnType.INT64);
            case Types.REAL, ORACLE_BINARY_FLOAT -> Mapping.of(ColumnType.FLOAT32, CellReader.FLOAT);
            case Types.FLOAT, Types.DOUBLE, ORACLE_BINARY_DOUBLE -> Mapping.of(ColumnType.FLOAT64, CellReader.DOUBLE);
            case Types.NUMERIC, Types.DECIMAL -> decimal(metadata.getPrecision(index), metadata.getScale(index));
            case Types.DATE -> Mapping.of(ColumnType.DATE, CellReader.DATE);
            case Types.TIMESTAMP -> Mapping.of(ColumnType.datetime(secondDigits(metadata, index)), CellReader.DATETIME);
            case Types.TIMESTAMP_WITH_TIMEZONE,
                    ORACLE_TIMESTAMP_WITH_ZONE,
                    ORACLE_TIMESTAMP_WITH_LOCAL_ZONE,
                    SQL_SERVER_DATETIMEOFFSET ->
                Mapping.of(ColumnType.timestamp(secondDigits(metadata, index)), CellReader.INSTANT);
            case Types.CHAR, Types.NCHAR -> Mapping.of(ColumnType.STRING, CellReader.PADDED_TEXT);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.JAVA_OBJECT -> Mapping.BINARY;
            default -> Mapping.TEXT;
        };
    }

    static Mapping whole(ColumnType type) {
        return Mapping.of(type, CellReader.LONG);
    }

    /** A precision of 0 is an unknown one. */
    static Mapping decimal(int precision, int scale) {
        int digits = Math.max(0, Math.min(scale, DecimalWidth.MAX_DIGITS));
        boolean fits = precision > 0 && precision <= DecimalWidth.MAX_DIGITS && scale >= 0 && scale <= precision;
        return new Mapping(
                ColumnType.decimal(digits), CellReader.DECIMAL, fits ? null : () -> new DecimalWidth(digits));
    }

    /** Microseconds where they lose nothing, since that type also holds the year 9999 of "valid until further notice". */
    private static int secondDigits(ResultSetMetaData metadata, int index) throws SQLException {
        return metadata.getScale(index) <= 6 ? 6 : 9;
    }
}
