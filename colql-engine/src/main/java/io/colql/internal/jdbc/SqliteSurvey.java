package io.colql.internal.jdbc;

import io.colql.ColumnType;
import io.colql.ColumnType.Kind;
import io.colql.internal.load.Converter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of a SQLite column: the declared one if it holds every value, or else a wider one that does. A column
 * of times stays one, so that the load refuses a cell that is no time.
 */
final class SqliteSurvey implements Survey {
    private static final long MAX_EXACT_DOUBLE = 1L << 53;

    private final @Nullable ColumnType declared;
    private @Nullable DecimalWidth decimals;
    private boolean booleans;
    private boolean integers;
    private boolean doubles;
    private boolean texts;
    private long min;
    private long max;
    private boolean timesOfDay;
    private boolean instants;
    private boolean nanoseconds;

    /** Takes null for an expression, or a type name that suggests nothing. */
    SqliteSurvey(@Nullable ColumnType declared) {
        this.declared = declared;
        this.booleans = ColumnType.BOOLEAN.equals(declared);
        this.decimals = declared != null && declared.kind() == Kind.DECIMAL ? new DecimalWidth(declared.scale()) : null;
    }

    @Override
    public void add(Object value) {
        if (declared != null && SqliteDialect.isTime(declared)) {
            Object time = SqliteDialect.timeOf(value);
            instants |= time instanceof Instant;
            timesOfDay |=
                    time instanceof LocalDateTime local && !local.toLocalTime().equals(LocalTime.MIDNIGHT);
            nanoseconds |= Remedies.hasNanoseconds(time);
            return;
        }
        booleans = booleans && Converter.toBoolean(value) != null;
        if (value instanceof Long number) {
            integers = true;
            min = Math.min(min, number);
            max = Math.max(max, number);
        } else if (value instanceof Double) {
            doubles = true;
        } else {
            texts = true;
        }
        if (decimals != null
                && !(value instanceof Number number
                        && Double.isFinite(number.doubleValue())
                        && decimals.widen(new BigDecimal(number.toString())))) {
            decimals = null;
        }
    }

    @Override
    public ColumnType type() {
        if (declared != null && SqliteDialect.isTime(declared)) {
            return timeType(declared.kind());
        } else if (booleans) {
            return ColumnType.BOOLEAN;
        } else if (decimals != null) {
            return decimals.type();
        } else if (texts) {
            return ColumnType.STRING;
        } else if (doubles) {
            return min >= -MAX_EXACT_DOUBLE && max <= MAX_EXACT_DOUBLE ? ColumnType.FLOAT64 : ColumnType.STRING;
        } else if (integers) {
            return declared != null && holdsTheIntegers(declared.kind()) ? declared : ColumnType.INT64;
        }
        return Objects.requireNonNullElse(declared, ColumnType.STRING);
    }

    private ColumnType timeType(Kind kind) {
        int digits = nanoseconds ? 9 : 6;
        if (instants || kind == Kind.TIMESTAMP) {
            return ColumnType.timestamp(digits);
        }
        return timesOfDay || kind == Kind.DATETIME ? ColumnType.datetime(digits) : ColumnType.DATE;
    }

    private boolean holdsTheIntegers(Kind kind) {
        return switch (kind) {
            case INT8 -> min == (byte) min && max == (byte) max;
            case INT16 -> min == (short) min && max == (short) max;
            case INT32 -> min == (int) min && max == (int) max;
            default -> false;
        };
    }
}
