package io.colql.internal.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.management.ThreadMXBean;
import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.table.Invariants;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.function.Executable;

/** Tables with every type, and the ways to and from their bytes. */
public final class Samples {
    /** For each type: its lowest value, its highest, and an ordinary one. The format-1 fixture holds these. */
    static final Map<String, List<Object>> VALUES = new LinkedHashMap<>();

    static {
        values("int8", Byte.MIN_VALUE, Byte.MAX_VALUE, (byte) 7);
        values("int16", Short.MIN_VALUE, Short.MAX_VALUE, (short) -300);
        values("int32", Integer.MIN_VALUE, Integer.MAX_VALUE, 70_000);
        values("int64", Long.MIN_VALUE, Long.MAX_VALUE, 9_007_199_254_740_993L);
        values("uint8", 0, 255, 200);
        values("uint16", 0, 65_535, 40_000);
        values("uint32", 0L, 4_294_967_295L, 3_000_000_000L);
        values("float32", -Float.MAX_VALUE, Float.MAX_VALUE, 0.7f);
        values("float64", -Double.MAX_VALUE, Double.MAX_VALUE, -0.0);
        values(
                "decimal(2)",
                new BigDecimal("-9999999999999999.99"),
                new BigDecimal("9999999999999999.99"),
                new BigDecimal("7.50"));
        values("boolean", false, true, true);
        values("dictionary(new,\"a,b\",paid)", "new", "paid", "a,b");
        values("string", "", "İzmir \"çay\" 🍵", "plain");
        values("date", LocalDate.MIN, LocalDate.MAX, LocalDate.of(2024, 2, 29));
        values(
                "datetime",
                LocalDateTime.parse("1678-01-01T00:00"),
                LocalDateTime.parse("2261-12-31T23:59:59.999999999"),
                LocalDateTime.parse("2024-05-31T14:30:00.000000001"));
        values(
                "datetime(6)",
                LocalDateTime.parse("0001-01-01T00:00"),
                LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                LocalDateTime.parse("2024-05-31T14:30:00.000001"));
        values(
                "timestamp",
                Instant.parse("1678-01-01T00:00:00Z"),
                Instant.parse("2261-12-31T23:59:59.999999999Z"),
                Instant.parse("1969-12-31T23:59:59.999999999Z"));
        values(
                "timestamp(6)",
                Instant.parse("0001-01-01T00:00:00Z"),
                Instant.parse("9999-12-31T23:59:59.999999Z"),
                Instant.parse("1969-12-31T23:59:59.999999Z"));
        values("uuid", new UUID(0, 0), new UUID(-1, -1), UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"));
    }

    /** The same for the types that format 2 adds, which its fixture holds. */
    static final Map<String, List<Object>> FORMAT_2_VALUES = new LinkedHashMap<>();

    static {
        added(
                "offset_datetime",
                OffsetDateTime.parse("1677-12-31T06:00-18:00"),
                OffsetDateTime.parse("2262-01-01T17:59:59.999999999+18:00"),
                OffsetDateTime.parse("2024-05-31T14:30:00.000000001+05:45"));
        added(
                "offset_datetime(6)",
                OffsetDateTime.parse("0001-01-01T00:00Z"),
                OffsetDateTime.parse("9999-12-31T23:59:59.999999Z"),
                OffsetDateTime.parse("1880-01-01T00:00+00:53:28"));
        added("time", LocalTime.MIN, LocalTime.MAX, LocalTime.of(7, 30));
        added("duration", Duration.ofNanos(-Long.MAX_VALUE), Duration.ofNanos(Long.MAX_VALUE), Duration.ofMinutes(90));
        added("set(string)", Set.of(), Set.of("", "🍵", "long".repeat(40)), Set.of("sale", "new"));
        added("set(dictionary(new,paid))", Set.of(), Set.of("new", "paid"), Set.of("paid"));
        added("set(int8)", Set.of(), Set.of(Byte.MIN_VALUE, Byte.MAX_VALUE), Set.of((byte) 7));
        added("list(int64)", List.of(), List.of(Long.MAX_VALUE, Long.MIN_VALUE), List.of(2L, 1L, 2L));
        added("list(uuid)", List.of(), List.of(new UUID(-1, -1), new UUID(0, 0)), List.of(new UUID(1, 2)));
    }

    private Samples() {}

    private static void added(String type, Object... values) {
        FORMAT_2_VALUES.put(type, List.of(values));
    }

    private static void values(String type, Object... values) {
        VALUES.put(type, List.of(values));
    }

    /** Returns a table with a nullable column of each type of format 1, named after it: three rows of values and one of nulls. */
    public static ColTable<Row> everyType() {
        return tableOf(VALUES);
    }

    /** Returns such a table of the types that format 2 adds. */
    public static ColTable<Row> formatTwoTypes() {
        return tableOf(FORMAT_2_VALUES);
    }

    private static ColTable<Row> tableOf(Map<String, List<Object>> values) {
        Schema.Builder schema = Schema.builder();
        values.keySet()
                .forEach(type -> schema.column(type, ColumnType.parse(type).nullable()));
        ColTable<Row> table = ColTable.builder(schema.build()).build();
        for (int index = 0; index < 3; index++) {
            Map<String, Object> row = new LinkedHashMap<>();
            for (String type : values.keySet()) {
                row.put(type, values.get(type).get(index));
            }
            table.insert(Row.of(row));
        }
        table.insert(Row.of(Map.of()));
        return table;
    }

    /** Returns a table with an id, and a column for each width of lane, for text and for nulls. */
    public static ColTable<Row> random(int rows, long seed) {
        int[] widths = {1, 2, 4, 8, 16, 32, 64};
        Schema.Builder schema =
                Schema.builder().column("id", "int32").column("text", "string?").column("never", "date?");
        Arrays.stream(widths).forEach(width -> schema.column("bits" + width, width == 8 ? "int64?" : "int64"));
        Random random = new Random(seed);
        List<Row> batch = new ArrayList<>();
        for (int id = 0; id < rows; id++) {
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("id", id);
            row.put("text", random.nextInt(9) == 0 ? null : "é" + random.nextInt(rows));
            for (int width : widths) {
                boolean missing = width == 8 && random.nextBoolean();
                // Counted down from the largest long, where a lane is in most danger of overflowing.
                row.put("bits" + width, missing ? null : Long.MAX_VALUE - (random.nextLong() >>> -width));
            }
            batch.add(Row.of(row));
        }
        ColTable<Row> table = ColTable.builder(schema.build()).build();
        table.insertMany(batch);
        return table;
    }

    /** Returns a committed file. */
    public static byte[] fixture(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            assertNotNull(in, name);
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] bytesOf(ColTable<?> table) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        table.writeTo(out);
        return out.toByteArray();
    }

    public static ColTable<Row> read(byte[] snapshot) {
        ColTable<Row> table = ColTable.read(new ByteArrayInputStream(snapshot));
        Invariants.check(table);
        return table;
    }

    public static <T> ColTable<T> restored(ColTable<T> table, byte[] snapshot) {
        table.restore(new ByteArrayInputStream(snapshot));
        Invariants.check(table);
        return table;
    }

    /** Returns the failure that a call must end in. */
    static ColqlException refusal(ErrorCode code, Executable call) {
        ColqlException failure = assertThrows(ColqlException.class, call);
        assertEquals(code, failure.code(), failure.getMessage());
        return failure;
    }

    /** Returns the failure that reading these bytes must end in. */
    static ColqlException invalid(byte[] snapshot) {
        return refusal(ErrorCode.INVALID_SERIALIZED_DATA, () -> read(snapshot));
    }

    /** Returns the bytes that a call allocates once its classes are loaded. */
    public static long allocatedBy(Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        call.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        call.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
