package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.jdbc.SqlColumn.Mapping;
import io.colql.internal.load.Converter.Special;
import io.colql.internal.load.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, each through MySQL's Connector/J or MariaDB's driver. */
final class MysqlDialect extends Dialect {
    /**
     * The server's errors for a proxy that lacks the command, several statements in one text, a kind of statement that
     * cannot be prepared, too many parameters, and too many prepared statements.
     */
    private static final Set<Integer> CANNOT_PREPARE = Set.of(1047, 1064, 1295, 1390, 1461);

    private static final Duration END_OF_TIME = Duration.ofHours(839);
    private static final String ACTIVE_TRANSACTION = "25001";

    private final boolean connectorJ;
    private final MysqlZone sessionZone;
    private boolean described;

    MysqlDialect(Session session, ZoneId zone) throws SQLException {
        super(session, zone);
        this.connectorJ = session.connection().getMetaData().getDriverName().startsWith("MySQL Connector");
        this.sessionZone = new MysqlZone(session);
    }

    /** The server refuses this statement within a transaction, and it changes nothing outside one. */
    @Override
    boolean isIdle() throws SQLException {
        String level = switch (session.connection().getTransactionIsolation()) {
            case Connection.TRANSACTION_READ_UNCOMMITTED -> "read uncommitted";
            case Connection.TRANSACTION_READ_COMMITTED -> "read committed";
            case Connection.TRANSACTION_SERIALIZABLE -> "serializable";
            default -> "repeatable read";
        };
        try {
            session.run("set transaction isolation level " + level);
            return true;
        } catch (SQLException e) {
            if (ACTIVE_TRANSACTION.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    @Override
    void pinSettings(List<@Nullable Object> parameters, boolean needsZone) throws SQLException {
        if (needsZone) {
            sessionZone.match(zone, parameters);
        }
    }

    /**
     * Has the server prepare the query first, to learn its columns. The drivers otherwise ask for rows as text, in
     * which the server rounds a {@code float} to six digits, so a query with one runs on that statement.
     */
    @Override
    PreparedStatement newStatement(String sql) throws SQLException {
        PreparedStatement onServer = prepareOnServer(sql);
        if (onServer == null) {
            sessionZone.fix();
            return super.newStatement(sql);
        }
        session.onClose(onServer::close);
        List<String> types = sqlTypesOf(onServer);
        described = !types.isEmpty();
        if (!described || types.contains("timestamp")) {
            sessionZone.fix();
        }
        return types.stream().anyMatch(type -> type.startsWith("float")) ? onServer : super.newStatement(sql);
    }

    /** Returns none if the server cannot tell, as for a procedure. A wrong query then fails when it runs. */
    private static List<String> sqlTypesOf(PreparedStatement statement) {
        try {
            ResultSetMetaData metadata = statement.getMetaData();
            List<String> types = new ArrayList<>();
            for (int index = 1; metadata != null && index <= metadata.getColumnCount(); index++) {
                types.add(sqlType(metadata, index));
            }
            return types;
        } catch (SQLException e) {
            return List.of();
        }
    }

    /** Returns null if the driver or the server cannot prepare it. The query may still run as plain text. */
    private @Nullable PreparedStatement prepareOnServer(String sql) throws SQLException {
        try {
            return callDriver(sql);
        } catch (SQLException e) {
            if (CANNOT_PREPARE.contains(e.getErrorCode())) {
                return null;
            }
            throw e;
        }
    }

    private @Nullable PreparedStatement callDriver(String sql) throws SQLException {
        Connection connection = session.connection();
        boolean useBinary = true;
        Object statement = connectorJ
                ? DriverApi.call(connection, "com.mysql.cj.jdbc.JdbcConnection", "serverPrepareStatement", sql)
                : DriverApi.call(
                        connection,
                        "org.mariadb.jdbc.Connection",
                        "prepareInternal",
                        sql,
                        Statement.NO_GENERATED_KEYS,
                        ResultSet.TYPE_FORWARD_ONLY,
                        ResultSet.CONCUR_READ_ONLY,
                        useBinary);
        return (PreparedStatement) statement;
    }

    /**
     * Connector/J streams only for this size, or with {@code useCursorFetch}, for which the server copies the rows. It
     * cannot close the stream of a procedure, which the server does not describe.
     */
    @Override
    int fetchSize(int rows) {
        return connectorJ && described ? Integer.MIN_VALUE : rows;
    }

    @Override
    Object bindable(int index, Object value) {
        Parameters.requireFourDigitYear(index, value);
        // As text, since the drivers move an instant to the JVM's zone, and Connector/J, which takes MariaDB 10 for
        // MySQL 5.5, drops the fraction of a second.
        LocalDateTime clock = Parameters.clockAt(value);
        if (clock != null && !(value instanceof LocalDate)) {
            return Parameters.literal(clock.truncatedTo(ChronoUnit.MICROS));
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time.truncatedTo(ChronoUnit.MICROS));
        } else if (value instanceof Duration duration) {
            return timeText(index, duration);
        } else if (value instanceof Collection) {
            throw Parameters.invalid(index, "is a collection, and the database has no arrays; give each element a ?");
        } else if (value instanceof Float number) {
            return number.doubleValue(); // The server compares a float column as a double.
        }
        return value instanceof UUID ? value.toString() : value; // Connector/J would serialize it.
    }

    /** The server would take a longer duration for its longest {@code time}. */
    private static String timeText(int index, Duration duration) {
        if (duration.compareTo(END_OF_TIME) >= 0 || duration.compareTo(END_OF_TIME.negated()) <= 0) {
            throw Parameters.invalid(index, "is beyond the database's 838 hours; compare seconds, with time_to_sec");
        }
        Duration length = duration.abs();
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%06d",
                duration.isNegative() ? "-" : "",
                length.toHours(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                length.toNanosPart() / 1000);
    }

    /** Connector/J would run the query with empty parameters, and the server cannot tell a parameter's type. */
    @Override
    List<SqlColumn> describe(PreparedStatement statement) throws SQLException {
        boolean cannotTell = connectorJ
                || sqlTypesOf(statement).isEmpty()
                || statement.getParameterMetaData().getParameterCount() > 0;
        return cannotTell ? describeByRunning(statement) : super.describe(statement);
    }

    @Override
    Mapping mapping(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        return switch (sqlType) {
            // MariaDB's driver calls tinyint(1) a boolean, and Connector/J calls it a bit. It holds a whole byte.
            case "boolean" -> whole(ColumnType.BOOLEAN);
            case "bit" -> bits(metadata.getPrecision(index), "".equals(metadata.getTableName(index)));
            case "year" -> whole(ColumnType.INT16);
            case "bigint unsigned" -> Mapping.of(ColumnType.INT64, CellReader.DECIMAL);
            case "date" -> Mapping.of(ColumnType.DATE, (result, at) -> calendar(result, at, LocalDate.class));
            case "datetime" -> Mapping.of(ColumnType.datetime(6), this::dateTime);
            case "timestamp" -> Mapping.of(ColumnType.timestamp(6), this::instant);
            default -> super.mapping(metadata, index, sqlType);
        };
    }

    @Override
    @Nullable
    CellReader reader(SqlColumn column, ColumnType target) throws SQLException {
        boolean yearAsDate = column.sqlType().equals("year") && target.kind() == ColumnType.Kind.DATE;
        return yearAsDate ? MysqlDialect::firstOfYear : super.reader(column, target);
    }

    private static @Nullable Object firstOfYear(ResultSet result, int index) throws SQLException {
        int year = result.getInt(index);
        if (year != 0) {
            return LocalDate.of(year, 1, 1);
        }
        return result.wasNull() ? null : new Special("0000");
    }

    /** Of bits that an expression gives, the server sends the bytes or the decimal digits, and does not say which. */
    private static Mapping bits(int count, boolean computed) {
        if (count == 1) {
            return Mapping.of(ColumnType.BOOLEAN, (result, index) -> {
                Object value = CellReader.LONG.read(result, index);
                if (computed && value instanceof Long bit && (bit == '0' || bit == '1')) {
                    throw unclearBits();
                }
                return value;
            });
        }
        int length = (count + Byte.SIZE - 1) / Byte.SIZE;
        return Mapping.of(ColumnType.INT64, (result, index) -> {
            byte[] bytes = result.getBytes(index);
            if (bytes != null && (computed || bytes.length != length) && areDigits(bytes)) {
                throw unclearBits();
            }
            return bytes == null ? null : new BigDecimal(new BigInteger(1, bytes));
        });
    }

    private static ColqlException unclearBits() {
        return new ColqlException(
                ErrorCode.INVALID_SOURCE,
                "the server sends computed bits in one of two forms that look alike; add 0 to the expression");
    }

    private static boolean areDigits(byte[] bytes) {
        for (byte b : bytes) {
            if (b < '0' || b > '9') {
                return false;
            }
        }
        return true;
    }

    /** Zero dates, and days such as 31 February, are refused unless Connector/J is told to make nulls of them. */
    private @Nullable Object calendar(ResultSet result, int index, Class<?> type) throws SQLException {
        try {
            Object value = result.getObject(index, type);
            // MariaDB's driver gives null for a zero date, and shows it only as text.
            return value != null || connectorJ ? value : asWritten(result, index);
        } catch (DateTimeException | SQLException e) {
            return asWritten(result, index);
        }
    }

    private static @Nullable Special asWritten(ResultSet result, int index) throws SQLException {
        try {
            String text = result.getString(index);
            return text == null ? null : new Special(text);
        } catch (DateTimeException e) {
            String detail = "the date is no day of the calendar; cast it to char, or change it in the query";
            throw new ColqlException(ErrorCode.OUT_OF_RANGE, null, null, detail, e);
        }
    }

    /** Read whole, MariaDB's driver passes it through the JVM's zone, which moves a time that the zone skips. */
    private @Nullable Object dateTime(ResultSet result, int index) throws SQLException {
        if (connectorJ) {
            return calendar(result, index, LocalDateTime.class);
        }
        Object day = calendar(result, index, LocalDate.class);
        return day instanceof LocalDate date ? date.atTime(result.getObject(index, LocalTime.class)) : day;
    }

    private @Nullable Object instant(ResultSet result, int index) throws SQLException {
        Object value = dateTime(result, index);
        return value instanceof LocalDateTime time
                ? Times.convert(time, ColumnType.Kind.TIMESTAMP, sessionZone.known())
                : value;
    }
}
