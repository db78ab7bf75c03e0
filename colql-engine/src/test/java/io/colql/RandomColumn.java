package io.colql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;

import io.colql.ColumnType.Kind;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column of a random schema: where its values come from, and how SQL spells them. */
final class RandomColumn {
    private enum Spread {
        FEW,
        SOME,
        ASCENDING,
        WIDE,
        EXTREME,
        KEY
    }

    // The last three tell code point order from UTF-16 order, and case folding by code point from folding by char.
    private static final List<String> LETTERS =
            List.of("a", "b", "A", "B", "é", "É", "μ", "Μ", "%", "_", " ", "'", "～", "𐐀", "𐐨");
    private static final long MAX_DECIMAL = 999_999_999_999_999_999L;

    final String name;
    final ColumnType type;

    /** Where a collection's elements come from, or null. */
    final RandomColumn element;

    private final Dice dice;
    private final Spread spread;
    private final int nullPercent;
    private final List<Object> seen = new ArrayList<>();
    private long made;

    private RandomColumn(String name, ColumnType type, Spread spread, int nullPercent, Dice dice) {
        this.name = name;
        this.type = nullPercent > 0 ? type.nullable() : type;
        this.spread = spread;
        this.nullPercent = nullPercent;
        this.dice = dice;
        this.element = type.elementType() == null ? null : new RandomColumn(name, type.elementType(), spread, 0, dice);
    }

    /** Returns a column whose values never repeat. */
    static RandomColumn key(Dice dice) {
        String type = dice.of(
                "int32", "int64", "uint32", "float64", "decimal(2)", "string", "timestamp", "uuid", "time", "duration");
        return new RandomColumn("id", ColumnType.parse(type), Spread.KEY, dice.of(0, 0, 5), dice);
    }

    static RandomColumn unique(String name, ColumnType type, Dice dice) {
        return new RandomColumn(name, type, Spread.KEY, 0, dice);
    }

    /** Returns a column with few values and no null, for a part of a key. */
    static RandomColumn keyPart(String name, ColumnType type, Dice dice) {
        return new RandomColumn(name, type, dice.of(Spread.FEW, Spread.EXTREME), 0, dice);
    }

    static RandomColumn of(String name, Kind kind, Dice dice) {
        return of(name, typeOf(kind, dice), dice.of(0, 0, 0, 3, 40, 99), dice);
    }

    static RandomColumn of(String name, ColumnType type, int nullPercent, Dice dice) {
        Spread spread = dice.of(Spread.FEW, Spread.SOME, Spread.ASCENDING, Spread.WIDE, Spread.EXTREME);
        return new RandomColumn(name, type, spread, nullPercent, dice);
    }

    static ColumnType typeOf(Kind kind, Dice dice) {
        return switch (kind) {
            case OFFSET_DATETIME -> ColumnType.offsetDatetime(dice.of(6, 9));
            case SET, LIST -> {
                ColumnType element = typeOf(
                        dice.of(Kind.STRING, Kind.DICTIONARY, Kind.INT8, Kind.INT64, Kind.UINT32, Kind.UUID), dice);
                yield kind == Kind.SET ? ColumnType.set(element) : ColumnType.list(element);
            }
            case DECIMAL -> ColumnType.decimal(dice.of(0, 2, 9, 18));
            case DATETIME -> ColumnType.datetime(dice.of(6, 9));
            case TIMESTAMP -> ColumnType.timestamp(dice.of(6, 9));
            case DICTIONARY ->
                ColumnType.dictionary(IntStream.range(0, dice.of(1, 4, 256, 300))
                        .mapToObj(code -> LETTERS.get(code * 7 % LETTERS.size()) + code)
                        .toList());
            default -> ColumnType.parse(kind.name().toLowerCase(Locale.ROOT));
        };
    }

    /** Collections have no order. */
    boolean isOrdered() {
        return element == null;
    }

    boolean isNumber() {
        return Number.class.isAssignableFrom(type.javaType());
    }

    boolean isFloating() {
        return type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64;
    }

    boolean isText() {
        return type.javaType() == String.class;
    }

    /** Returns the next value to store, which may be null. */
    Object next() {
        return dice.percent(nullPercent) ? null : nextPresent();
    }

    Object nextPresent() {
        made++;
        Object value = element != null ? collection() : scalar();
        seen.add(value);
        return value;
    }

    private Object collection() {
        List<Object> elements = dice.times(dice.of(0, 1, 1, 2, 2, 3, 5, 20), element::nextPresent);
        return type.kind() == Kind.SET ? new LinkedHashSet<>(elements) : elements;
    }

    private ZoneOffset offset() {
        return ZoneOffset.ofTotalSeconds(dice.of(0, 0, 3600, 20_700, -1, -64_800, 64_800));
    }

    private Object scalar() {
        return switch (spread) {
            case FEW -> small(dice.below(5) - 2);
            case SOME -> small(dice.below(400) - 100);
            case ASCENDING -> small(made / 3);
            case WIDE -> dice.percent(2) ? extreme() : wide();
            case EXTREME -> extreme();
            case KEY -> small(made);
        };
    }

    /** Returns a value that was stored at some time. */
    Object earlier() {
        return seen.isEmpty() ? nextPresent() : dice.among(seen);
    }

    /** Returns something to compare with: mostly a stored value, at times one that the column could not hold. */
    Object operand() {
        if (element != null) {
            return dice.percent(20) ? collection() : earlier();
        }
        Object value = dice.percent(10) ? extreme() : earlier();
        if (!dice.percent(15)) {
            return value;
        }
        int step = dice.of(-1, 1);
        if (isFloating()) {
            double number = ((Number) value).doubleValue();
            return Math.abs(number) < 1e38 ? dice.<Object>of(Math.nextUp(number), number + 0.1, 3, -1L) : value;
        } else if (isNumber()) {
            BigDecimal near = new BigDecimal(value.toString()).add(BigDecimal.valueOf(step * 5L, type.scale() + 1));
            return dice.<Object>of(near, near, 1.5, 2.0f, step * 1e30, step * 300, Long.MIN_VALUE, 1L << 32);
        } else if (value instanceof Instant instant) {
            return dice.of(instant.plusNanos(step), instant.plusSeconds(step * 20_000_000_000L));
        } else if (value instanceof OffsetDateTime time) {
            return dice.of(time.plusNanos(step), time.plusYears(step * 600L), time.withOffsetSameInstant(offset()));
        } else if (value instanceof Duration duration) {
            return dice.of(duration.plusNanos(step), duration.plusDays(step * 300_000L));
        } else if (value instanceof LocalDateTime time) {
            return dice.of(time.plusNanos(step), time.plusYears(step * 600L));
        }
        return type.kind() == Kind.STRING ? word() : value;
    }

    /** Returns a piece of some stored text, or other text. */
    String fragment() {
        int[] points = earlier().toString().codePoints().toArray();
        int from = dice.percent(50) ? 0 : dice.below(points.length + 1);
        int count = dice.percent(50) ? points.length - from : dice.below(points.length - from + 1);
        return dice.percent(25) ? word() : new String(points, from, count);
    }

    private String word() {
        return String.join("", dice.times(dice.below(4), () -> dice.among(LETTERS)));
    }

    private Object small(long n) {
        return switch (type.kind()) {
            case FLOAT32 -> n / 10f;
            case FLOAT64 -> n / 10d;
            case STRING -> LETTERS.get(Math.floorMod(n, LETTERS.size())) + n;
            case UUID -> new UUID(n / 3, n);
            default -> fromLong(n);
        };
    }

    private Object wide() {
        return switch (type.kind()) {
            case FLOAT32 -> (float) Math.scalb((double) dice.anyLong(), dice.below(40) - 80);
            case FLOAT64 -> Math.scalb((double) dice.anyLong(), dice.below(80) - 100);
            case STRING -> word() + word() + (dice.percent(5) ? "long".repeat(80) : "") + word();
            case UUID -> new UUID(dice.anyLong(), dice.anyLong());
            case DATE -> fromLong(dice.anyLong() % 700_000);
            case DECIMAL -> fromLong(dice.anyLong() % MAX_DECIMAL);
            case DATETIME, TIMESTAMP, OFFSET_DATETIME -> fromLong(dice.anyLong() / (type.scale() == 9 ? 2 : 200));
            default -> fromLong(dice.anyLong());
        };
    }

    private Object extreme() {
        return switch (type.kind()) {
            case OFFSET_DATETIME -> extremeTime().toInstant(UTC).atOffset(offset());
            case TIME -> dice.of(LocalTime.MIN, LocalTime.NOON, LocalTime.MAX);
            case DURATION -> fromLong(dice.of(-Long.MAX_VALUE, -1L, 0L, Long.MAX_VALUE));
            case SET, LIST -> throw new AssertionError(type);
            case INT8 -> fromLong(dice.of(-128, -1, 0, 127));
            case INT16 -> fromLong(dice.of(-32_768, -1, 0, 32_767));
            case INT32 -> dice.of(Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE);
            case INT64 -> dice.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, 0L, (1L << 53) + 1, Long.MAX_VALUE);
            case UINT8 -> dice.of(0, 127, 128, 255);
            case UINT16 -> dice.of(0, 32_767, 32_768, 65_535);
            case UINT32 -> dice.of(0L, (1L << 31) - 1, 1L << 31, (1L << 32) - 1);
            case FLOAT32 -> dice.of(-Float.MAX_VALUE, -0f, 0f, Float.MIN_VALUE, Float.MAX_VALUE);
            case FLOAT64 -> dice.of(-Double.MAX_VALUE, -Double.MIN_VALUE, -0d, 0d, Double.MAX_VALUE);
            case DECIMAL -> fromLong(dice.of(-MAX_DECIMAL, -1L, 0L, MAX_DECIMAL));
            case BOOLEAN, DICTIONARY -> fromLong(dice.of(0, -1));
            case STRING -> dice.of("", " ", "\0", "a\0", "～", "𐐀");
            case DATE -> dice.of(LocalDate.of(1, 1, 1), LocalDate.EPOCH, LocalDate.of(9999, 12, 31));
            case DATETIME -> extremeTime();
            case TIMESTAMP -> extremeTime().toInstant(UTC);
            case UUID -> new UUID(dice.of(0L, -1L, Long.MIN_VALUE), dice.of(0L, -1L, Long.MAX_VALUE));
        };
    }

    private LocalDateTime extremeTime() {
        return LocalDateTime.parse(
                type.scale() == 9
                        ? dice.of("1678-01-01T00:00", "1969-12-31T23:59:59.999999999", "2261-12-31T23:59:59.999999999")
                        : dice.of("0001-01-01T00:00", "1969-12-31T23:59:59.999999", "9999-12-31T23:59:59.999999"));
    }

    private Object fromLong(long n) {
        return switch (type.kind()) {
            case OFFSET_DATETIME -> instant(n).atOffset(offset());
            case TIME -> LocalTime.MIN.plusNanos(n);
            case DURATION -> Duration.ofNanos(n);
            case INT8 -> (byte) n;
            case INT16 -> (short) n;
            case INT32 -> (int) n;
            case INT64 -> n;
            case UINT8 -> (int) n & 0xFF;
            case UINT16 -> (int) n & 0xFFFF;
            case UINT32 -> n & 0xFFFF_FFFFL;
            case DECIMAL -> BigDecimal.valueOf(n, type.scale());
            case BOOLEAN -> (n & 1) == 1;
            case DICTIONARY -> type.values().get(Math.floorMod(n, type.values().size()));
            case DATE -> LocalDate.ofEpochDay(n);
            case DATETIME -> LocalDateTime.ofInstant(instant(n), UTC);
            case TIMESTAMP -> instant(n);
            case FLOAT32, FLOAT64, STRING, UUID, SET, LIST -> throw new AssertionError(type);
        };
    }

    private Instant instant(long ticks) {
        return type.scale() == 9
                ? Instant.ofEpochSecond(0, ticks)
                : Instant.ofEpochSecond(ticks / 1_000_000, ticks % 1_000_000 * 1000);
    }

    /** Text is kept as UTF-8, whose order is that of code points, and a dictionary value as its position. */
    String sqlType() {
        return switch (type.kind()) {
            case SET, LIST -> element.sqlType() + " array";
            case TIME -> "time(9)";
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, DICTIONARY, DURATION -> "bigint";
            case FLOAT32, FLOAT64 -> "double precision";
            case DECIMAL -> "numeric(18, " + type.scale() + ")";
            case BOOLEAN -> "boolean";
            case STRING -> "varbinary";
            case DATE -> "date";
            case DATETIME -> "timestamp(9)";
            case TIMESTAMP, OFFSET_DATETIME -> "timestamp(9) with time zone";
            case UUID -> "uuid";
        };
    }

    /** Returns the column as SQL text. */
    String sqlText() {
        if (type.kind() == Kind.STRING) {
            return "utf8tostring(" + name + ")";
        }
        String values = type.values().stream().map(RandomColumn::quote).collect(joining(", "));
        return "array_get(array[" + values + "], " + name + " + 1)";
    }

    String literal(Object value) {
        return switch (type.kind()) {
            case FLOAT32, FLOAT64, DATE, DATETIME, TIMESTAMP, OFFSET_DATETIME, TIME, UUID ->
                "cast('" + toSql(value).toString().replaceFirst("((?:^|T)\\d\\d:\\d\\d)(?!:)", "$1:00") + "' as "
                        + sqlType() + ")";
            case DURATION ->
                BigDecimal.valueOf(((Duration) value).toSeconds())
                        .movePointRight(9)
                        .add(BigDecimal.valueOf(((Duration) value).toNanosPart()))
                        .toPlainString();
            case SET, LIST ->
                elements(value).map(element::literal).collect(joining(", ", "cast(array[", "] as " + sqlType() + ")"));
            case STRING -> "stringtoutf8(" + quote((String) value) + ")";
            case BOOLEAN, DICTIONARY -> toSql(value).toString();
            default -> new BigDecimal(value.toString()).toPlainString();
        };
    }

    static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    Object toSql(Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case FLOAT32 -> (double) ((Number) value).floatValue();
            case STRING -> ((String) value).getBytes(UTF_8);
            case DICTIONARY -> type.values().indexOf((String) value);
            case TIMESTAMP -> ((Instant) value).atOffset(UTC);
            case DURATION -> ((Duration) value).toNanos();
            case SET, LIST -> elements(value).map(element::toSql).toArray();
            default -> value;
        };
    }

    /** Equal sets get equal arrays. */
    private Stream<?> elements(Object collection) {
        Stream<?> elements = ((Collection<?>) collection).stream();
        return type.kind() == Kind.SET ? elements.sorted() : elements;
    }

    /** Reads a value that stands for several rows, which may have had it at different offsets. */
    Object readShared(ResultSet row, int index) throws SQLException {
        Object value = read(row, index);
        return value instanceof OffsetDateTime time ? new Step.AtAnyOffset(time.toInstant()) : value;
    }

    /** Reads a cell as the Java type that the design gives this column. */
    Object read(ResultSet row, int index) throws SQLException {
        if (row.getObject(index) == null) {
            return null;
        }
        return switch (type.kind()) {
            case FLOAT32 -> (float) row.getDouble(index);
            case FLOAT64 -> row.getDouble(index);
            case DECIMAL -> row.getBigDecimal(index).setScale(type.scale());
            case STRING -> new String(row.getBytes(index), UTF_8);
            case TIMESTAMP -> row.getObject(index, OffsetDateTime.class).toInstant();
            case SET, LIST -> {
                Collection<Object> elements = type.kind() == Kind.SET ? new HashSet<>() : new ArrayList<>();
                try (ResultSet array = row.getArray(index).getResultSet()) {
                    while (array.next()) {
                        elements.add(element.read(array, 2));
                    }
                }
                yield elements;
            }
            case BOOLEAN, DATE, DATETIME, OFFSET_DATETIME, TIME, UUID -> row.getObject(index, type.javaType());
            default -> fromLong(row.getLong(index));
        };
    }

    @Override
    public String toString() {
        return name + " " + type.toString().replaceFirst("dictionary\\(.*\\d\"?\\)", "dictionary") + " " + spread;
    }
}
