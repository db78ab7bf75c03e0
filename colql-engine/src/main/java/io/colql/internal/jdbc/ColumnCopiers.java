package io.colql.internal.jdbc;

import io.colql.ColumnType;
import io.colql.ColumnType.Kind;
import io.colql.internal.load.DictionarySpellings;
import io.colql.internal.load.Times;
import io.colql.internal.table.RowSink;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each column of a result reaches the table. A value is always fetched as what the database says it is,
 * since a driver that is asked for another type rounds, or applies the JVM's zone, without a word.
 */
final class ColumnCopiers {
    /** Copies one cell of the current row. */
    @FunctionalInterface
    interface Copier {
        void copy() throws SQLException;
    }

    private final ResultSet result;
    private final RowSink sink;
    private final ZoneId zone;

    ColumnCopiers(ResultSet result, RowSink sink, ZoneId zone) {
        this.result = result;
        this.sink = sink;
        this.zone = zone;
    }

    Copier nulls(int column) {
        return () -> sink.set(column, null);
    }

    Copier of(SqlColumn source, int column, ColumnType target) {
        int index = source.index();
        Kind kind = source.type().kind();
        if (isInteger(kind) && Number.class.isAssignableFrom(target.javaType())) {
            return () -> {
                long value = result.getLong(index);
                if (value == 0 && result.wasNull()) {
                    sink.set(column, null);
                } else {
                    sink.setLong(column, value);
                }
            };
        }
        if (kind == Kind.FLOAT64 && target.kind() == Kind.FLOAT64) {
            return () -> {
                double value = result.getDouble(index);
                if (value == 0 && result.wasNull()) {
                    sink.set(column, null);
                } else {
                    sink.setDouble(column, value);
                }
            };
        }
        UnaryOperator<Object> conversion = conversion(kind, target);
        return () -> {
            Object value = fetch(index, kind);
            sink.set(column, value == null || result.wasNull() ? null : conversion.apply(value));
        };
    }

    private static boolean isInteger(Kind kind) {
        return switch (kind) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 -> true;
            default -> false;
        };
    }

    private @Nullable Object fetch(int index, Kind kind) throws SQLException {
        return switch (kind) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 -> result.getLong(index);
            case FLOAT32 -> result.getFloat(index);
            case FLOAT64 -> result.getDouble(index);
            case DECIMAL -> result.getBigDecimal(index);
            case BOOLEAN -> result.getBoolean(index);
            case DATE -> result.getObject(index, LocalDate.class);
            case DATETIME -> result.getObject(index, LocalDateTime.class);
            case TIMESTAMP -> result.getObject(index, OffsetDateTime.class);
            case STRING, DICTIONARY, UUID -> result.getString(index);
        };
    }

    /** Whatever has no conversion goes to the column as it is, to be taken or refused. */
    private UnaryOperator<Object> conversion(Kind source, ColumnType target) {
        boolean text = source == Kind.STRING || source == Kind.UUID;
        return switch (target.kind()) {
            case STRING -> ColumnCopiers::asText;
            case DICTIONARY -> {
                DictionarySpellings spellings = new DictionarySpellings(target);
                yield value -> spellings.resolve(asText(value));
            }
            case BOOLEAN -> ColumnCopiers::asBoolean;
            case UUID -> value -> source == Kind.UUID ? UUID.fromString(value.toString()) : parse(value, target);
            case DATE, DATETIME, TIMESTAMP -> value -> text ? parse(value, target) : asTime(value, target.kind());
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL ->
                value -> parse(value, target);
        };
    }

    private static Object parse(Object value, ColumnType target) {
        return value instanceof String text ? target.parseValue(text.strip()) : value;
    }

    private static String asText(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant().toString();
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    /** Databases without a boolean type keep 0 and 1, or Y and N. */
    private static Object asBoolean(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        return switch (asText(value).strip().toLowerCase(Locale.ROOT)) {
            case "1", "y", "yes", "t", "true", "on" -> true;
            case "0", "n", "no", "f", "false", "off" -> false;
            default -> value;
        };
    }

    private Object asTime(Object value, Kind target) {
        if (value instanceof OffsetDateTime time) {
            return Times.convert(time.toInstant(), target, zone);
        } else if (value instanceof LocalDateTime time) {
            return Times.convert(time, target, zone);
        } else if (value instanceof LocalDate date && target != Kind.DATE) {
            return Times.convert(date.atStartOfDay(), target, zone);
        }
        return value;
    }
}
