package io.colql.internal.snapshot;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.Schema;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.feed.Feed;
import io.colql.feed.Follower;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What the snapshot files of each release hold, as plain lists. Never change a value: the files cannot be written again.
 *
 * <p>To add a release, put its engine jar and that jar's libraries on the class path, and run this file with {@code
 * java ReleasedFiles.java FOLDER}, where the folder is {@code released/COMMIT} among this package's resources.
 */
final class ReleasedFiles {
    private static final int BLOCK = 4096;
    /** Two whole blocks, and a last one with the edge values. */
    private static final int ROWS = 2 * BLOCK + 12;

    private static final List<String> MANY_WORDS =
            IntStream.range(0, 300).mapToObj(word -> "w" + word).toList();

    /** A type, its values for k from 0 to 15, which are whole steps apart, and those at its edges. */
    private record Kind(String name, ColumnType type, IntFunction<Object> stepped, List<Object> edges) {}

    private static final List<Kind> KINDS = List.of(
            kind("int8", k -> (byte) (k * 16 - 128), Byte.MIN_VALUE, Byte.MAX_VALUE, (byte) 0),
            kind("int16", k -> (short) (k * 1000 - 7), Short.MIN_VALUE, Short.MAX_VALUE),
            kind("int32", k -> k * 30_000 - 5, Integer.MIN_VALUE, Integer.MAX_VALUE),
            kind("int64", k -> k * 1_000_000_000_000L - 1, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1),
            kind("uint8", k -> k * 17, 0, 255, 128),
            kind("uint16", k -> k * 4000, 0, 65_535, 32_768),
            kind("uint32", k -> k * 250_000_000L, 0L, 4_294_967_295L, 1L << 31),
            kind("float32", k -> 1 + k / 16f, -Float.MAX_VALUE, Float.MAX_VALUE, Float.MIN_VALUE, -0f, 0f, 0.1f),
            kind("float64", k -> 1 + k / 16d, -Double.MAX_VALUE, Double.MAX_VALUE, Double.MIN_VALUE, -0d, 0d, 0.1),
            decimal(0),
            decimal(2),
            decimal(18),
            kind("boolean", k -> k % 3 == 0, false, true),
            kind("dictionary(new,\"a,b\",çay)", k -> k % 2 == 0 ? "new" : "çay", "a,b"),
            new Kind("wide dictionary", ColumnType.dictionary(MANY_WORDS), k -> "w" + k * 19, List.of("w0", "w299")),
            kind("string", k -> "text " + k, "", " ", "\0", "a\r\nb", "İzmir \"çay\" 🍵", "é".repeat(35_000)),
            kind("date", k -> LocalDate.of(2024, 2, 1).plusWeeks(k), LocalDate.MIN, LocalDate.MAX, LocalDate.EPOCH),
            time("datetime", "1678-01-01T00:00", "2261-12-31T23:59:59.999999999", "1969-12-31T23:59:59.999999999"),
            time("datetime(6)", "0001-01-01T00:00", "9999-12-31T23:59:59.999999", "1969-12-31T23:59:59.999999"),
            time("timestamp", "1678-01-01T00:00", "2261-12-31T23:59:59.999999999", "1969-12-31T23:59:59.999999999"),
            time("timestamp(6)", "0001-01-01T00:00", "9999-12-31T23:59:59.999999", "1969-12-31T23:59:59.999999"),
            kind("uuid", k -> new UUID(k, -k), new UUID(0, 0), new UUID(-1, -1), new UUID(Long.MIN_VALUE, 1)));

    /** The types that format 2 added. */
    private static final List<Kind> ADDED_KINDS = List.of(
            offsetTime("offset_datetime", "1677-12-31T06:00-18:00", "2262-01-01T17:59:59.999999999+18:00"),
            offsetTime("offset_datetime(6)", "0001-01-01T00:00Z", "9999-12-31T23:59:59.999999+00:53:28"),
            kind("time", k -> LocalTime.of(k, 30), LocalTime.MIN, LocalTime.MAX),
            kind("duration", Duration::ofDays, Duration.ofNanos(-Long.MAX_VALUE), Duration.ofNanos(Long.MAX_VALUE)),
            kind("set(string)", k -> Set.of("all", "tag " + k), Set.of(), Set.of("", "🍵", "long".repeat(40))),
            kind("set(dictionary(new,çay))", k -> Set.of(k % 2 == 0 ? "new" : "çay"), Set.of(), Set.of("new", "çay")),
            kind("set(int16)", k -> Set.of((short) k, (short) -1), Set.of(Short.MIN_VALUE, Short.MAX_VALUE)),
            kind(
                    "list(int64)",
                    k -> List.of((long) k, 0L, (long) k),
                    List.of(),
                    List.of(Long.MAX_VALUE, Long.MIN_VALUE)),
            kind("list(uuid)", k -> List.of(new UUID(k, -k)), List.of(), List.of(new UUID(-1, -1), new UUID(0, 0))));

    /** How far the feed of {@code followed.colql} had come. */
    static final String POSITION = "çay 🍵 at 0/16B3748";

    enum Status {
        NEW,
        PAID,
        SENT
    }

    record Order(
            @UniqueIndex long id,
            @SortedIndex Instant placedAt,
            @ColqlType("decimal(2)") BigDecimal price,
            double weight,
            Status status,
            String note) {}

    private ReleasedFiles() {}

    private static Kind kind(String type, IntFunction<Object> stepped, Object... edges) {
        return new Kind(type, ColumnType.parse(type), stepped, List.of(edges));
    }

    private static Kind decimal(int scale) {
        BigDecimal largest = BigDecimal.valueOf(999_999_999_999_999_999L, scale);
        return kind("decimal(" + scale + ")", k -> BigDecimal.valueOf(k * 25L, scale), largest.negate(), largest);
    }

    private static Kind time(String type, String... edges) {
        LocalDateTime start = LocalDateTime.of(2024, 3, 31, 0, 30);
        return kind(
                type,
                k -> valueOf(type, start.plusHours(k)),
                List.of(edges).stream()
                        .map(edge -> valueOf(type, LocalDateTime.parse(edge)))
                        .toArray());
    }

    private static Kind offsetTime(String type, String first, String last) {
        Instant start = Instant.parse("2024-05-31T12:00:00Z");
        return kind(
                type,
                k -> start.plusSeconds(k * 3600L).atOffset(ZoneOffset.ofTotalSeconds((k % 5 - 2) * 20_700)),
                OffsetDateTime.parse(first),
                OffsetDateTime.parse(last));
    }

    private static Object valueOf(String type, LocalDateTime time) {
        return type.startsWith("timestamp") ? time.toInstant(ZoneOffset.UTC) : time;
    }

    /** Every type of format 1, once without nulls and once with. */
    static Schema schema() {
        return schemaOf(KINDS);
    }

    /** The same for the types that format 2 added. */
    static Schema followedSchema() {
        return schemaOf(ADDED_KINDS);
    }

    private static Schema schemaOf(List<Kind> kinds) {
        Schema.Builder schema = Schema.builder().column("id", "int32");
        kinds.forEach(kind -> schema.column(kind.name(), kind.type())
                .column(kind.name() + "?", kind.type().nullable()));
        return schema.build();
    }

    static List<Row> rows() {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> row(KINDS, row * 2, row))
                .toList();
    }

    static List<Row> followedRows() {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> row(ADDED_KINDS, row, row))
                .toList();
    }

    /** A nullable column has some nulls in the first and last blocks, and nothing else in the second. */
    private static Row row(List<Kind> kinds, int id, int position) {
        Map<String, Object> cells = new HashMap<>(Map.of("id", id));
        for (Kind kind : kinds) {
            int edge = position - 2 * BLOCK;
            Object value = edge >= 0 && edge < kind.edges().size()
                    ? kind.edges().get(edge)
                    : kind.stepped().apply(position * 7 / 3 % 16);
            cells.put(kind.name(), value);
            cells.put(kind.name() + "?", position % 9 == 0 || position / BLOCK == 1 ? null : value);
        }
        return Row.of(cells);
    }

    /** Ids and times that count up, irregular numbers, and text that differs in every row. */
    static List<Order> orders() {
        return IntStream.range(0, BLOCK + 100).mapToObj(ReleasedFiles::order).toList();
    }

    private static Order order(int row) {
        long mixed = row * 0x9E3779B97F4A7C15L;
        return new Order(
                1_000_000 + row,
                Instant.ofEpochSecond(1_700_000_000L + row * 60L),
                BigDecimal.valueOf(mixed >> 45, 2),
                (mixed >>> 11) / 7.0,
                row % 11 == 0 ? null : Status.values()[row % 3],
                row % 5 == 0 ? null : "note " + row);
    }

    /** The tables come by their rows through deletes and updates, of which the files must show nothing. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        ColTable<Row> types = ColTable.builder(schema()).build();
        write(types, folder.resolve("empty.colql"));

        List<Row> batch = new ArrayList<>();
        List<Integer> doomed = new ArrayList<>();
        for (Row row : rows()) {
            int id = (Integer) row.get("id");
            batch.add(row);
            if (id % 100 == 0) {
                batch.add(row(KINDS, id + 1, id % 16).with("string", "deleted"));
                doomed.add(id + 1);
            }
        }
        types.insertMany(batch);
        types.where(col("id").in(doomed)).delete();
        write(types, folder.resolve("types.colql"));

        ColTable<Order> orders = ColTable.of(Order.class);
        orders.insert(order(2 * BLOCK));
        orders.insert(new Order(order(0).id(), Instant.EPOCH, BigDecimal.ONE, 1, Status.SENT, "overwritten"));
        orders.insertMany(orders().subList(1, orders().size()));
        orders.upsertBy(col(Order::id), order(0), (old, fresh) -> fresh);
        orders.deleteBy(col(Order::id), order(2 * BLOCK).id());
        write(orders, folder.resolve("orders.colql"));

        ColTable<Row> followed = ColTable.builder(followedSchema()).key("id").build();
        try (Follower follower = Follower.start(followed, feed())) {
            follower.catchUp().join();
            write(followed, folder.resolve("followed.colql"));
        }
    }

    private static Feed feed() {
        return sink -> {
            sink.beginReload();
            followedRows().forEach(sink::upsert);
            sink.finishReload(POSITION);
            while (sink.isOpen()) {
                sink.caughtUp(sink.mark());
                sink.pause(Duration.ofSeconds(1));
            }
        };
    }

    private static void write(ColTable<?> table, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            table.writeTo(out);
        }
    }
}
