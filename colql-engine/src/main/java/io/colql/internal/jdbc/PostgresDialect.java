package io.colql.internal.jdbc;

import io.colql.ColumnType;
import io.colql.internal.jdbc.SqlColumn.Mapping;
import io.colql.internal.load.Converter;
import io.colql.internal.load.Converter.Special;
import io.colql.internal.type.ListText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL through pgjdbc, which starts each session in the JVM's zone. */
final class PostgresDialect extends Dialect {
    /** Looks through arrays and domains, however they nest. */
    private static final String HOLDS_PADDED_TEXT = """
            with recursive types(oid) as (
                select pg_catalog.to_regtype(?)::oid
                union select case typtype when 'd' then typbasetype else typelem end
                from pg_catalog.pg_type join types using (oid))
            select count(*) from types where oid = 'pg_catalog.bpchar'::regtype""";

    /** No such operator or function, and types that do not match. */
    private static final Set<String> WRONG_TYPE_STATES = Set.of("42883", "42804");

    private static final Pattern NOT_A_DIGIT = Pattern.compile("[^0-9]");

    PostgresDialect(Session session, ZoneId zone) {
        super(session, zone);
    }

    @Override
    boolean isIdle() throws SQLException {
        Object state =
                DriverApi.call(session.connection(), "org.postgresql.core.BaseConnection", "getTransactionState");
        return String.valueOf(state).equals("IDLE");
    }

    /** The settings last until the transaction ends, so only that of a caller needs them put back. */
    @Override
    void pinSettings(List<@Nullable Object> parameters, boolean needsZone) throws SQLException {
        Map<String, String> settings = new HashMap<>(PostgresText.SETTINGS);
        settings.put("TimeZone", zone instanceof ZoneOffset offset ? posix(offset) : zone.getId());
        if (!session.ownsTransaction()) {
            Map<String, String> before = new HashMap<>();
            for (String name : settings.keySet()) {
                before.put(name, session.run("select current_setting(?)", name));
            }
            session.onClose(() -> setForTransaction(before));
        }
        setForTransaction(settings);
    }

    private void setForTransaction(Map<String, String> settings) throws SQLException {
        session.run(
                "select " + String.join(", ", Collections.nCopies(settings.size(), "set_config(?, ?, true)")),
                settings.entrySet().stream()
                        .flatMap(setting -> Stream.of(setting.getKey(), setting.getValue()))
                        .toArray(String[]::new));
    }

    /** PostgreSQL reads an offset as POSIX does, which counts westward. */
    private static String posix(ZoneOffset offset) {
        return offset.equals(ZoneOffset.UTC) ? "UTC" : "UTC" + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds());
    }

    /**
     * After five runs of a query on a connection, the driver keeps its plan, which fails once a column's type changes.
     * It also turns to binary transfer, in which it words arrays differently, unless the result is updatable.
     */
    @Override
    PreparedStatement newStatement(String sql) throws SQLException {
        PreparedStatement statement =
                session.connection().prepareStatement(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        DriverApi.call(statement, "org.postgresql.PGStatement", "setPrepareThreshold", 0);
        return statement;
    }

    /**
     * The server will not compare {@code varchar} with an enum or a UUID. A parameter without a type takes the
     * column's, but fails in {@code ? is null}, so text goes without one only if the server refuses it as it is.
     */
    @Override
    void bind(PreparedStatement statement, String sql, List<@Nullable Object> parameters) throws SQLException {
        super.bind(statement, sql, parameters);
        bindUntyped(statement, parameters, value -> value instanceof TemporalAmount || value instanceof Collection);
        if (parameters.stream().anyMatch(PostgresDialect::isText) && hasWrongTypes(statement)) {
            bindUntyped(statement, parameters, PostgresDialect::isText);
        }
    }

    /** The driver has no mapping for a {@code Duration}, a {@code Period} or a collection, whose text the server reads. */
    @Override
    Object bindable(int index, Object value) {
        if (value instanceof Collection<?> elements) {
            return elements.stream().map(PostgresDialect::arrayElement).collect(Collectors.joining(",", "{", "}"));
        }
        return value instanceof TemporalAmount ? value.toString() : value;
    }

    private static String arrayElement(Object value) {
        return '"' + value.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static boolean isText(@Nullable Object value) {
        return value instanceof String || value instanceof UUID;
    }

    private void bindUntyped(PreparedStatement statement, List<@Nullable Object> parameters, Predicate<Object> which)
            throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            Object value = parameters.get(i);
            if (value != null && which.test(value)) {
                statement.setObject(i + 1, bindable(i + 1, value).toString(), Types.OTHER);
            }
        }
    }

    /** Has the server check the query without running it. An error would end the transaction but for the savepoint. */
    private boolean hasWrongTypes(PreparedStatement statement) throws SQLException {
        Connection connection = session.connection();
        Savepoint savepoint = connection.setSavepoint();
        boolean wrong = false;
        try {
            statement.getParameterMetaData();
        } catch (SQLException e) {
            if (!WRONG_TYPE_STATES.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            connection.rollback(savepoint);
            wrong = true;
        }
        connection.releaseSavepoint(savepoint);
        return wrong;
    }

    /** An array is read as its text, so that a query and a stream of changes give the same elements. */
    @Override
    @Nullable
    CellReader reader(SqlColumn column, ColumnType target) throws SQLException {
        if (!column.isArray() || target.elementType() == null || !holdsPaddedText(column.typeName())) {
            return column.mapping().reader();
        }
        return (result, index) -> {
            String text = result.getString(index);
            return text == null
                    ? null
                    : ListText.split(text).stream().map(Converter::unpad).toList();
        };
    }

    /** The driver quotes a type's name only if it adds the schema. */
    private boolean holdsPaddedText(String type) throws SQLException {
        if (type.matches("_(text|varchar|int[248]|uuid)")) {
            return false;
        }
        String quoted = type.startsWith("\"") ? type : '"' + type.replace("\"", "\"\"") + '"';
        return session.run(HOLDS_PADDED_TEXT, quoted).equals("1");
    }

    @Override
    Mapping mapping(ResultSetMetaData metadata, int index, String sqlType) throws SQLException {
        return switch (sqlType) {
            case "date" -> Mapping.of(ColumnType.DATE, time(LocalDate.class, LocalDate.MIN, LocalDate.MAX));
            case "timestamp" ->
                Mapping.of(ColumnType.datetime(6), time(LocalDateTime.class, LocalDateTime.MIN, LocalDateTime.MAX));
            // The driver reports it as a timestamp without a zone.
            case "timestamptz" ->
                Mapping.of(ColumnType.timestamp(6), time(OffsetDateTime.class, OffsetDateTime.MIN, OffsetDateTime.MAX));
            // The driver reports it as a double.
            case "money" -> money(Integer.parseInt(session.run("select scale(0::money::numeric)")));
            default -> super.mapping(metadata, index, sqlType);
        };
    }

    /** The driver gives infinity as the type's last value, and fails on a 29 February before the year 1. */
    private static <T> CellReader time(Class<T> type, T first, T last) {
        return (result, index) -> {
            T value;
            try {
                value = result.getObject(index, type);
            } catch (DateTimeException e) {
                return new Special(result.getString(index));
            }
            if (first.equals(value) || last.equals(value)) {
                return new Special(result.getString(index));
            }
            return value instanceof OffsetDateTime time ? time.toInstant() : value;
        };
    }

    /** The server writes money in its {@code lc_monetary}, always with all of that locale's digits after the point. */
    private static Mapping money(int scale) {
        return Mapping.of(ColumnType.decimal(scale), (result, index) -> {
            String text = result.getString(index);
            if (text == null) {
                return null;
            }
            BigDecimal amount = new BigDecimal(NOT_A_DIGIT.matcher(text).replaceAll("")).movePointLeft(scale);
            return text.contains("-") || text.contains("(") ? amount.negate() : amount;
        });
    }
}
