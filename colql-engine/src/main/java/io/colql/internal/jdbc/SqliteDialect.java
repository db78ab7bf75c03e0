package io.colql.internal.jdbc;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.jdbc.SqlColumn.Mapping;
import io.colql.internal.load.Times;
import io.colql.internal.type.ListText;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQLite through the Xerial driver. Any cell may hold an integer, a double, text or a blob, whatever its column
 * declares. The driver's metadata describes the current row, and its typed getters cast without a word, so each cell is
 * read as what it is, and the declared type only says what to infer if the values agree.
 */
final class SqliteDialect extends Dialect {
    /**
     * The driver stores a {@code java.sql.Timestamp} as milliseconds since 1970, and SQLite's functions count seconds.
     * Numbers in this range, the years 1979 to 2286, are no time of four-digit years in seconds.
     */
    private static final long FIRST_MILLIS = 300_000_000_000L;

    private static final long END_MILLIS = 10_000_000_000_000L;

    SqliteDialect(Session session, ZoneId zone) {
        super(session, zone);
    }

    @Override
    void bind(PreparedStatement statement, String sql, List<@Nullable Object> parameters) throws SQLException {
        super.bind(statement, sql, parameters);
        SqliteTimeParameters times = new SqliteTimeParameters(session, zone, sql);
        for (int index = 1; index <= parameters.size(); index++) {
            Object value = parameters.get(index - 1);
            if (value != null && Parameters.clockAt(value) != null) {
                statement.setObject(index, times.spell(index, value));
            }
        }
    }

    /** The driver binds these numbers as text, which SQLite holds greater than any number that it computes. */
    @Override
    Object bindable(int index, Object value) {
        Parameters.requireFourDigitYear(index, value);
        if (value instanceof Byte number) {
            return number.intValue();
        } else if (value instanceof Collection<?> elements) {
            return ListText.format(elements); // For json_each.
        } else if (value instanceof BigDecimal number) {
            if (BigDecimal.valueOf(number.longValue()).compareTo(number) == 0) {
                return number.longValue();
            }
            double near = number.doubleValue();
            return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(number) == 0 ? (Object) near : number;
        }
        return value instanceof LocalTime time ? ISO_LOCAL_TIME.format(time) : value;
    }

    @Override
    Mapping mapping(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        boolean computed = metadata.getTableName(index).isEmpty();
        ColumnType declared = computed ? null : declaredType(metadata, index, sqlType);
        if (declared != null && (declared.equals(ColumnType.STRING) || declared.equals(ColumnType.UUID))) {
            return Mapping.of(declared, SqliteDialect::cell);
        }
        return new Mapping(ColumnType.STRING, SqliteDialect::cell, () -> new SqliteSurvey(declared));
    }

    /** Other names go by the parts that give a column its affinity. */
    private static @Nullable ColumnType declaredType(ResultSetMetaData metadata, int index, String sqlType)
            throws SQLException {
        return switch (sqlType) {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "tinyint" -> ColumnType.INT8;
            case "smallint", "int2" -> ColumnType.INT16;
            case "int", "integer", "mediumint" -> ColumnType.INT32;
            case "real", "float", "double", "double precision" -> ColumnType.FLOAT64;
            // The driver also calls a column without a declared type numeric.
            case "decimal", "numeric" ->
                sqlType.equals("numeric") && metadata.getPrecision(index) == 0
                        ? null
                        : decimal(0, metadata.getScale(index)).type();
            case "date" -> ColumnType.DATE;
            case "datetime", "timestamp", "timestamp without time zone" -> ColumnType.datetime(6);
            case "timestamptz", "timestamp with time zone" -> ColumnType.timestamp(6);
            case "uuid" -> ColumnType.UUID;
            default -> {
                if (sqlType.contains("int")) {
                    yield ColumnType.INT64;
                }
                yield sqlType.matches(".*(char|clob|text).*") ? ColumnType.STRING : null;
            }
        };
    }

    @Override
    CellReader reader(SqlColumn column, ColumnType target) {
        if (target.kind() == ColumnType.Kind.OFFSET_DATETIME) {
            return (result, index) -> cell(result, index) instanceof String text ? text : timeCell(result, index);
        }
        return isTime(target) ? SqliteDialect::timeCell : SqliteDialect::cell;
    }

    static boolean isTime(ColumnType type) {
        return Temporal.class.isAssignableFrom(type.javaType()) && type.kind() != ColumnType.Kind.TIME;
    }

    private static @Nullable Object cell(ResultSet result, int index) throws SQLException {
        Object value = result.getObject(index);
        if (value instanceof byte[]) {
            throw new ColqlException(
                    ErrorCode.SCHEMA_MISMATCH, "no column holds a blob; leave it out, or cast it to text");
        }
        return value instanceof Integer number ? (Object) number.longValue() : value;
    }

    private static @Nullable Object timeCell(ResultSet result, int index) throws SQLException {
        Object cell = cell(result, index);
        Object time = cell == null ? null : timeOf(cell);
        if (time instanceof Number) {
            throw new ColqlException(
                    ErrorCode.INVALID_SOURCE,
                    time + " could count seconds, milliseconds or Julian days; say which in the query, as in"
                            + " datetime(v, 'unixepoch'), or declare the column as a number");
        }
        return time;
    }

    /** Returns the time that a cell stands for, or else the cell. */
    static Object timeOf(Object cell) {
        return cell instanceof Long number && number >= FIRST_MILLIS && number < END_MILLIS
                ? Instant.ofEpochMilli(number)
                : Times.orderable(cell);
    }
}
