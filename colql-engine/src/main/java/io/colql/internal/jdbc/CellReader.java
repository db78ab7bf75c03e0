package io.colql.internal.jdbc;

import io.colql.internal.load.Converter;
import io.colql.internal.load.Converter.Special;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a cell of the current row as the value that the database holds. It asks for no other type, since a driver
 * would round, or apply the JVM's zone, without a word.
 */
@FunctionalInterface
interface CellReader {
    CellReader LONG = (result, index) -> unlessNull(result, result.getLong(index));
    CellReader FLOAT = (result, index) -> unlessNull(result, result.getFloat(index));
    CellReader DOUBLE = (result, index) -> unlessNull(result, result.getDouble(index));
    CellReader BOOLEAN = (result, index) -> unlessNull(result, result.getBoolean(index));
    CellReader DECIMAL = CellReader::decimal;
    CellReader TEXT = ResultSet::getString;
    CellReader PADDED_TEXT = (result, index) -> Converter.unpad(result.getString(index));
    CellReader DATE = (result, index) -> result.getObject(index, LocalDate.class);
    CellReader DATETIME = (result, index) -> result.getObject(index, LocalDateTime.class);
    CellReader OFFSET_DATETIME = (result, index) -> result.getObject(index, OffsetDateTime.class);
    CellReader ARRAY = CellReader::elements;
    CellReader INSTANT = (result, index) -> {
        OffsetDateTime time = result.getObject(index, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    };

    /** Returns null, a {@code Number}, {@code Boolean}, {@code String}, {@code java.time} value, {@code List} or {@link Special}. */
    @Nullable
    Object read(ResultSet result, int index) throws SQLException;

    private static @Nullable Object unlessNull(ResultSet result, Object value) throws SQLException {
        return result.wasNull() ? null : value;
    }

    private static @Nullable Object elements(ResultSet result, int index) throws SQLException {
        Array array = result.getArray(index);
        if (array == null) {
            return null;
        }
        try {
            Object elements = array.getArray(); // It may be an array of primitives.
            boolean padded = array.getBaseType() == Types.CHAR || array.getBaseType() == Types.NCHAR;
            return IntStream.range(0, java.lang.reflect.Array.getLength(elements))
                    .mapToObj(i -> java.lang.reflect.Array.get(elements, i))
                    .map(element -> padded ? Converter.unpad(element) : element)
                    .toList();
        } finally {
            array.free();
        }
    }

    private static @Nullable Object decimal(ResultSet result, int index) throws SQLException {
        try {
            return result.getBigDecimal(index);
        } catch (SQLException e) {
            String text = String.valueOf(result.getString(index));
            if (Set.of("NaN", "Infinity", "-Infinity").contains(text)) {
                return Double.valueOf(text);
            }
            throw e;
        }
    }
}
