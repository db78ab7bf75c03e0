package io.colql.bench;

import io.colql.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A column type of the grid, with an ascending series of its values. A cell holds the value at a random rank. Each
 * series spans most of its type in uneven steps, so that no engine can keep it in a narrower one. Only {@code seconds}
 * is evenly spaced.
 *
 * @param ranks how many values there are
 * @param value the value at a rank
 * @param sqlValue the same in SQL, of the rank {@code r}
 */
record GridType(String name, ColumnType type, int ranks, IntFunction<Object> value, String sqlType, String sqlValue) {
    private static final int MANY = 10_000;
    private static final long DAY_SECONDS = 86_400;
    private static final String SQL_TIME = "make_timestamp(r * 86401000000 + r % 3)";
    private static final String SQL_WORD = "printf('w%05d', r)";

    static List<GridType> all(int rows) {
        return List.of(
                number("int8", 256, r -> (byte) (r - 128), "TINYINT", "r - 128"),
                number("int16", MANY, r -> (short) (r * 6 - 30_000), "SMALLINT", "r * 6 - 30000"),
                number("int32", MANY, r -> (r - 5000) * 400_009 + r % 3, "INTEGER", "(r - 5000) * 400009 + r % 3"),
                number(
                        "int64",
                        MANY,
                        r -> (r - 5000) * 900_000_000_000_007L + r % 3,
                        "BIGINT",
                        "(r - 5000) * 900000000000007 + r % 3"),
                number("uint8", 256, r -> r, "UTINYINT", "r"),
                number("uint16", MANY, r -> r * 6, "USMALLINT", "r * 6"),
                number("uint32", MANY, r -> r * 400_009L + r % 3, "UINTEGER", "r * 400009 + r % 3"),
                number("float32", MANY, r -> (r - 5000) / 8f, "FLOAT", "(r - 5000) / 8"),
                number("float64", MANY, r -> (r - 5000) / 7d, "DOUBLE", "(r - 5000) / 7"),
                new GridType(
                        "decimal",
                        ColumnType.decimal(2),
                        MANY,
                        r -> BigDecimal.valueOf(r * 10_000_000_001L + r % 3, 2),
                        "DECIMAL(18, 2)",
                        "r * 100000000.01 + r % 3 * 0.01"),
                new GridType("boolean", ColumnType.BOOLEAN, 2, r -> r == 1, "BOOLEAN", "r = 1"),
                dictionary(100),
                dictionary(1000),
                new GridType("string100", ColumnType.STRING, 100, GridType::word, "VARCHAR", SQL_WORD),
                new GridType("string10000", ColumnType.STRING, MANY, GridType::word, "VARCHAR", SQL_WORD),
                // As many values as rows, so that few repeat.
                new GridType(
                        "text",
                        ColumnType.STRING,
                        rows,
                        r -> "user-" + (1_000_000_000 + r),
                        "VARCHAR",
                        "'user-' || (1000000000 + r)"),
                new GridType(
                        "date",
                        ColumnType.DATE,
                        MANY,
                        r -> LocalDate.ofEpochDay(r * 7L + r % 3),
                        "DATE",
                        "DATE '1970-01-01' + (r * 7 + r % 3)::INTEGER"),
                new GridType(
                        "datetime",
                        ColumnType.DATETIME,
                        MANY,
                        r -> LocalDateTime.ofInstant(time(r), ZoneOffset.UTC),
                        "TIMESTAMP",
                        SQL_TIME),
                new GridType("timestamp", ColumnType.TIMESTAMP, MANY, GridType::time, "TIMESTAMP", SQL_TIME),
                new GridType(
                        "seconds",
                        ColumnType.TIMESTAMP,
                        MANY,
                        Instant::ofEpochSecond,
                        "TIMESTAMP",
                        "make_timestamp(r * 1000000)"),
                new GridType(
                        "uuid",
                        ColumnType.UUID,
                        MANY,
                        r -> new UUID(r * 900_000_000_000_007L, r),
                        "UUID",
                        "printf('%016x%016x', r * 900000000000007, r)"));
    }

    private static GridType number(String name, int ranks, IntFunction<Object> value, String sqlType, String sqlValue) {
        return new GridType(name, ColumnType.parse(name), ranks, value, sqlType, sqlValue);
    }

    private static GridType dictionary(int size) {
        List<String> words = IntStream.range(0, size).mapToObj(GridType::word).toList();
        return new GridType(
                "dictionary" + size, ColumnType.dictionary(words), size, words::get, DuckDb.enumOf(words), SQL_WORD);
    }

    private static String word(int rank) {
        return String.format(Locale.ROOT, "w%05d", rank);
    }

    private static Instant time(int rank) {
        return Instant.ofEpochSecond(rank * (DAY_SECONDS + 1), rank % 3 * 1000L);
    }

    boolean isNumber() {
        return Number.class.isAssignableFrom(type.javaType());
    }

    /** Returns the values by rank, made beforehand unless they are too many. */
    List<Object> values() {
        List<Object> values = Generated.list(ranks, value);
        return ranks <= MANY ? List.copyOf(values) : values;
    }
}
