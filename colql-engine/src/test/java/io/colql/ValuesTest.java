package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cell;
import static io.colql.Fixtures.cells;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A value comes out as it went in, in its column's Java type, or is refused. */
class ValuesTest {
    private static final Instant NANOS = Instant.parse("1969-12-31T23:59:59.123456789Z");

    static Stream<Arguments> kept() {
        return Stream.of(
                arguments("int8", List.of(Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE)),
                arguments("int16", List.of(Short.MIN_VALUE, (short) 0, Short.MAX_VALUE)),
                arguments("int32", List.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE)),
                arguments("int64", List.of(Long.MIN_VALUE, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE)),
                arguments("uint8", List.of(0, 127, 128, 255)),
                arguments("uint16", List.of(0, 32_768, 65_535)),
                arguments("uint32", List.of(0L, 1L << 31, (1L << 32) - 1)),
                arguments("float32", List.of(-Float.MAX_VALUE, 0f, Float.MIN_VALUE, 0.7f, Float.MAX_VALUE)),
                arguments("float64", List.of(-Double.MAX_VALUE, 0d, Double.MIN_VALUE, 0.1, Double.MAX_VALUE)),
                arguments("decimal(2)", decimals("-9999999999999999.99", "0.00", "9999999999999999.99")),
                arguments("decimal(18)", decimals("-0.999999999999999999", "0.000000000000000001")),
                arguments("boolean", List.of(false, true)),
                arguments("dictionary(z,a,m)", List.of("z", "a", "m")),
                arguments("string", List.of("", "\0", "A", "a", "a ", "é".repeat(70_000), "～", "😀")),
                arguments("date", List.of(LocalDate.of(1, 1, 1), LocalDate.EPOCH, LocalDate.of(9999, 12, 31))),
                arguments("datetime", times("1678-01-01T00:00", "2261-12-31T23:59:59.999999999")),
                arguments("datetime(6)", times("0001-01-01T00:00", "9999-12-31T23:59:59.999999")),
                arguments("timestamp", List.of(Instant.parse("1678-01-01T00:00:00Z"), NANOS, Instant.EPOCH)),
                arguments("timestamp(6)", List.of(Instant.EPOCH, Instant.parse("9999-12-31T23:59:59.999999Z"))),
                arguments("uuid", List.of(new UUID(0, 1), new UUID(0, -1), new UUID(1, 0), new UUID(-1, 0))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("kept")
    void extremesAreKeptOrderedAndFound(String type, List<Object> ascending) {
        List<Object> stored = new ArrayList<>(ascending);
        stored.add(null);
        Collections.reverse(stored);
        ColTable<Row> table = tableOf(type + "?", stored.toArray());

        assertThat(cells(table.query())).isEqualTo(stored);
        assertThat(cells(table.query().orderBy("v").limit(ascending.size()))).isEqualTo(ascending);
        assertThat(table.query().min("v")).contains(ascending.get(0));
        assertThat(table.query().max("v")).contains(stored.get(1));
        for (Object value : ascending) {
            assertThat(cells(table.where(col("v").eq(value)))).containsExactly(value);
            assertThat(table.where(col("v").lt(value)).count()).isEqualTo(ascending.indexOf(value));
        }
        if (table.schema().type("v").supports(IndexKind.UNIQUE)) {
            table.createUniqueIndex("v");
            ascending.forEach(value -> assertThat(table.findBy("v", value)).contains(cell(value)));
        }
    }

    static Stream<Arguments> converted() {
        return Stream.of(
                arguments("int8", 7L, (byte) 7),
                arguments("int32", 7.0, 7),
                arguments("int32", new BigDecimal("7.000"), 7),
                arguments("int64", BigInteger.valueOf(Long.MAX_VALUE), Long.MAX_VALUE),
                arguments("int64", new AtomicLong(Long.MAX_VALUE - 1), Long.MAX_VALUE - 1),
                arguments("int64", 0x1p62, 1L << 62),
                arguments("uint32", (byte) 7, 7L),
                arguments("float32", 0.7, 0.7f),
                arguments("float32", 16_777_217, 16_777_216f),
                arguments("float64", new BigDecimal("0.1"), 0.1),
                arguments("decimal(2)", new BigDecimal("7.5000"), new BigDecimal("7.50")),
                arguments("decimal(2)", new BigDecimal("1E+3"), new BigDecimal("1000.00")),
                arguments("decimal(2)", 0.1, new BigDecimal("0.10")),
                arguments("decimal(2)", 0.1f, new BigDecimal("0.10")),
                arguments("decimal(2)", 7, new BigDecimal("7.00")),
                arguments("timestamp(6)", NANOS, Instant.parse("1969-12-31T23:59:59.123456Z")));
    }

    @ParameterizedTest
    @MethodSource("converted")
    void aValueTakesItsColumnsType(String type, Object given, Object stored) {
        assertThat(cells(tableOf(type, given).query())).containsExactly(stored);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments("int32", 1.5, ErrorCode.TYPE_MISMATCH),
                arguments("int32", "1", ErrorCode.TYPE_MISMATCH),
                arguments("int32", true, ErrorCode.TYPE_MISMATCH),
                arguments("int32", Double.NaN, ErrorCode.TYPE_MISMATCH),
                arguments("int32", null, ErrorCode.NULL_VALUE),
                arguments("int8", 128, ErrorCode.OUT_OF_RANGE),
                arguments("int16", -32_769, ErrorCode.OUT_OF_RANGE),
                arguments("int32", 1L << 31, ErrorCode.OUT_OF_RANGE),
                arguments("int64", 0x1p63, ErrorCode.OUT_OF_RANGE),
                arguments("int64", BigInteger.ONE.shiftLeft(63), ErrorCode.OUT_OF_RANGE),
                arguments("uint8", 256, ErrorCode.OUT_OF_RANGE),
                arguments("uint8", -1, ErrorCode.OUT_OF_RANGE),
                arguments("uint16", 65_536, ErrorCode.OUT_OF_RANGE),
                arguments("uint32", 1L << 32, ErrorCode.OUT_OF_RANGE),
                arguments("float32", 1e39, ErrorCode.OUT_OF_RANGE),
                arguments("float32", Float.NaN, ErrorCode.TYPE_MISMATCH),
                arguments("float64", Double.NEGATIVE_INFINITY, ErrorCode.OUT_OF_RANGE),
                arguments("float64", new BigDecimal("1e400"), ErrorCode.OUT_OF_RANGE),
                arguments("decimal(2)", new BigDecimal("0.001"), ErrorCode.TYPE_MISMATCH),
                arguments("decimal(2)", new BigDecimal("1e16"), ErrorCode.OUT_OF_RANGE),
                arguments("decimal(2)", Long.MAX_VALUE, ErrorCode.OUT_OF_RANGE),
                arguments("boolean", 1, ErrorCode.TYPE_MISMATCH),
                arguments("dictionary(a,b)", "c", ErrorCode.UNKNOWN_VALUE),
                arguments("dictionary(a,b)", 0, ErrorCode.TYPE_MISMATCH),
                arguments("string", 1, ErrorCode.TYPE_MISMATCH),
                arguments("string", "a" + (char) 0xD83D, ErrorCode.TYPE_MISMATCH),
                arguments("string", null, ErrorCode.NULL_VALUE),
                arguments("date", NANOS, ErrorCode.TYPE_MISMATCH),
                arguments("datetime", NANOS, ErrorCode.TYPE_MISMATCH),
                arguments("datetime", LocalDateTime.MAX, ErrorCode.OUT_OF_RANGE),
                arguments("timestamp", Instant.MIN, ErrorCode.OUT_OF_RANGE),
                arguments("timestamp(6)", Instant.MAX, ErrorCode.OUT_OF_RANGE),
                arguments("uuid", 1L, ErrorCode.TYPE_MISMATCH),
                arguments("uuid", null, ErrorCode.NULL_VALUE));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aValueThatDoesNotFitIsRefusedByEveryWrite(String type, Object value, ErrorCode code) {
        ColTable<Row> table = tableOf(type);

        assertRefused(code, () -> table.insert(cell(value))).hasMessageContaining("table 'cells', column 'v'");
        assertRefused(code, () -> table.replaceAll(List.of(cell(value))));
        assertRefused(code, () -> table.query().update(col("v").to(value)));
        assertThat(table.size()).isZero();
    }

    @Test
    void aTimeOutOfRangePointsToTheWiderType() {
        assertRefused(ErrorCode.OUT_OF_RANGE, () -> tableOf("timestamp", Instant.parse("9999-12-31T00:00:00Z")))
                .hasMessageContainingAll("2261", "timestamp(6)");
        assertRefused(ErrorCode.OUT_OF_RANGE, () -> tableOf("datetime", LocalDateTime.of(1500, 1, 1, 0, 0)))
                .hasMessageContainingAll("1678", "datetime(6)");
    }

    @Test
    void negativeZeroIsKeptButIsTheSameKeyAsZero() {
        ColTable<Row> table = tableOf("float64", -0.0, 0.0);

        assertThat(cells(table.query().orderBy(col("v").desc()))).containsExactly(-0.0, 0.0);
        assertThat(table.query().countDistinct("v")).isEqualTo(1);
        assertThat(table.query().groupBy("v").list()).hasSize(1);
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> table.createUniqueIndex("v"));
    }

    @Test
    void aUniqueIndexFindsEitherZeroByTheOther() {
        ColTable<Row> table = tableOf("float64", -0.0, 1);
        table.createUniqueIndex("v");

        assertThat(table.findBy("v", 0.0)).contains(cell(-0.0));
        table.upsert(cell(0.0));
        assertThat(cells(table.where(col("v").eq(-0.0)))).containsExactly(0.0);
    }

    @Test
    void aBoundThatTheColumnCannotHoldIsAnswered() {
        ColTable<Row> bytes = tableOf("uint8?", 0, 1, 2, 255, null);
        assertThat(cells(bytes.where(col("v").lt(300)))).containsExactly(0, 1, 2, 255);
        assertThat(cells(bytes.where(col("v").ne(300)))).containsExactly(0, 1, 2, 255);
        assertThat(cells(bytes.where(col("v").eq(1.5)))).isEmpty();
        assertThat(cells(bytes.where(col("v").between(0.5, 2.5)))).containsExactly(1, 2);
        assertThat(cells(bytes.where(col("v").in(List.of(-1, 256, 2.0))))).containsExactly(2);
        assertThat(bytes.where(col("v").lt(new BigDecimal("1e999999999"))).count())
                .isEqualTo(4);
        assertThat(bytes.where(col("v").gt(new BigDecimal("1e-999999999"))).count())
                .isEqualTo(3);

        ColTable<Row> longs = tableOf("int64", Long.MAX_VALUE, (1L << 53) + 1);
        assertThat(longs.where(col("v").lt(0x1p63)).count()).isEqualTo(2);
        assertThat(longs.where(col("v").eq(0x1p53)).count()).isZero();

        assertThat(tableOf("float32", Float.MAX_VALUE).where(col("v").lt(1e300)).count())
                .isEqualTo(1);
        assertThat(tableOf("timestamp", NANOS)
                        .where(col("v").between(Instant.MIN, Instant.MAX))
                        .count())
                .isEqualTo(1);
        assertThat(tableOf("date", LocalDate.EPOCH)
                        .where(col("v").between(LocalDate.MIN, LocalDate.MAX))
                        .count())
                .isEqualTo(1);
    }

    @Test
    void anOperandIsNotCutToMicroseconds() {
        ColTable<Row> table = tableOf("timestamp(6)", NANOS);

        assertThat(table.where(col("v").eq(NANOS)).count()).isZero();
        assertThat(table.where(col("v").lt(NANOS)).count()).isEqualTo(1);
    }

    @Test
    void aKeyThatTheColumnCannotHoldIsNotFound() {
        ColTable<Row> table = tableOf("uint8", 1, 44);
        table.createUniqueIndex("v");

        assertThat(table.findBy("v", 300)).isEmpty();
        assertThat(table.findBy("v", 1.5)).isEmpty();
        assertThat(table.deleteBy("v", 300)).isZero();
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> table.findBy("v", "1"));
    }

    private static List<BigDecimal> decimals(String... texts) {
        return Stream.of(texts).map(BigDecimal::new).toList();
    }

    private static List<LocalDateTime> times(String... texts) {
        return Stream.of(texts).map(LocalDateTime::parse).toList();
    }
}
