package io.colql;

import io.colql.internal.row.RowValues;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.ValueType;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table that has no record class: a read-only map from column name to value, in column order.
 *
 * <p>{@link #get(Object)} follows {@link Map}, and gives null for an unknown name. The typed getters refuse an unknown
 * name ({@code INVALID_COLUMN}) and a value of another type ({@code TYPE_MISMATCH}); those that return a primitive
 * also refuse null ({@code NULL_VALUE}).
 */
public final class Row extends AbstractMap<String, @Nullable Object> {
    private final RowValues values;

    private Row(RowValues values) {
        this.values = values;
    }

    /** Returns a row with a copy of these entries. Values may be null, and a table takes a missing name as null. */
    public static Row of(Map<String, ?> values) {
        return values instanceof Row row ? row : new Row(RowValues.copyOf(Arguments.present(values, "values")));
    }

    /** Returns a copy of this row with one value set. */
    public Row with(String column, @Nullable Object value) {
        return new Row(values.with(Arguments.present(column, "column name"), value));
    }

    @Override
    public @Nullable Object get(@Nullable Object column) {
        return values.get(column);
    }

    /** Returns a value of the given class, or null. */
    public <V> @Nullable V get(String column, Class<V> type) {
        @SuppressWarnings("unchecked") // The type of int.class is Class<Integer>.
        Class<V> boxed = (Class<V>)
                MethodType.methodType(Arguments.present(type, "type")).wrap().returnType();
        Object value = known(column);
        if (value != null && !boxed.isInstance(value)) {
            throw mismatch(column, type.getSimpleName(), value);
        }
        return boxed.cast(value);
    }

    /** Returns whether the column holds null. */
    public boolean isNull(String column) {
        return known(column) == null;
    }

    /** Returns any number that fits an {@code int} exactly. */
    public int getInt(String column) {
        return (int) cellOf(column, ValueType.INT32);
    }

    /** Returns any number that fits a {@code long} exactly. */
    public long getLong(String column) {
        return cellOf(column, ValueType.INT64);
    }

    /** Returns any number, as the nearest {@code double}. */
    public double getDouble(String column) {
        Object value = required(column);
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw mismatch(column, "a number", value);
    }

    /** Returns a boolean. */
    public boolean getBoolean(String column) {
        return cellOf(column, ValueType.BOOLEAN) != 0;
    }

    /** Returns a string, an enum constant's name, or null. */
    public @Nullable String getString(String column) {
        return known(column) instanceof Enum<?> constant ? constant.name() : get(column, String.class);
    }

    /** Returns a decimal, or null. */
    public @Nullable BigDecimal getDecimal(String column) {
        return get(column, BigDecimal.class);
    }

    /** Returns a date, or null. */
    public @Nullable LocalDate getDate(String column) {
        return get(column, LocalDate.class);
    }

    /** Returns a date and time, or null. */
    public @Nullable LocalDateTime getDateTime(String column) {
        return get(column, LocalDateTime.class);
    }

    /** Returns a timestamp, or null. */
    public @Nullable Instant getInstant(String column) {
        return get(column, Instant.class);
    }

    /** Returns a UUID, or null. */
    public @Nullable UUID getUuid(String column) {
        return get(column, UUID.class);
    }

    @Override
    public boolean containsKey(@Nullable Object column) {
        return values.containsKey(column);
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return values.entrySet();
    }

    private @Nullable Object known(String column) {
        Object value = values.get(column);
        if (value == null && !values.containsKey(column)) {
            throw Messages.unknownColumn(null, column, values.keySet());
        }
        return value;
    }

    private Object required(String column) {
        Object value = known(column);
        if (value == null) {
            throw new ColqlException(ErrorCode.NULL_VALUE, null, column, "is null; ask isNull first", null);
        }
        return value;
    }

    private long cellOf(String column, ValueType type) {
        return ((CellCodec) Codecs.of(type, null, column)).encode(required(column));
    }

    private static ColqlException mismatch(String column, String expected, Object value) {
        return Messages.refusal(ErrorCode.TYPE_MISMATCH, null, column, expected, value);
    }
}
