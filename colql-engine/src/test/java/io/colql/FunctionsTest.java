package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.part;
import static io.colql.Columns.when;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Choices and the functions of text, times and numbers, against the JDK's own. */
@Tag("edges")
class FunctionsTest {
    private static final Instant NOON = Instant.parse("2024-03-30T11:00:00Z");
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    enum Size {
        SMALL,
        LARGE
    }

    record Loan(
            @PrimaryKey int id,
            String name,
            @Nullable Integer days,
            @ColqlType("decimal(2)") BigDecimal fee,
            Instant out,
            @Nullable Instant back,
            Size size) {}

    private final SplittableRandom random = new SplittableRandom(7);
    private final ColTable<Loan> loans = ColTable.builder(Loan.class).build();

    FunctionsTest() {
        loans.insert(new Loan(1, "Ann", 3, new BigDecimal("2.50"), NOON, NOON.plusSeconds(60), Size.SMALL));
        loans.insert(new Loan(2, "ANN", null, new BigDecimal("-1.25"), NOON, NOON.plusSeconds(181), Size.LARGE));
        loans.insert(new Loan(3, "Straße", 1, new BigDecimal("4.00"), NOON, null, Size.LARGE));
    }

    private static ColTable<Row> tableOf(String a, String b, List<?> first, List<?> second) {
        ColTable<Row> table = ColTable.builder(Schema.builder()
                        .column("a", ColumnType.parse(a))
                        .column("b", ColumnType.parse(b))
                        .build())
                .scanThreads(3)
                .build();
        table.insertMany(IntStream.range(0, first.size())
                .mapToObj(i -> Row.of(Map.of("a", first.get(i), "b", second.get(i))))
                .toList());
        return table;
    }

    private static <V> List<V> draw(Supplier<V> source) {
        return Stream.generate(source).limit(300).toList();
    }

    /** Checks a value as it is selected, which reads lists of rows, and as it is counted, which reads pages. */
    private static void assertGives(
            ColTable<Row> table, ColumnRef<? super Row, ?> value, Function<Row, Object> plainly) {
        List<Object> expected = table.query().stream().map(plainly).toList();
        assertThat(table.query().select(value).stream().map(row -> row.get(value.name())))
                .as(value.name())
                .containsExactlyElementsOf(expected);
        Object first = expected.get(0);
        assertThat(table.where(new NamedColumn(value.term).eq(first)).count())
                .as(value.name())
                .isEqualTo(Collections.frequency(expected, first));
        assertThat(table.query().countDistinct(value))
                .as(value.name())
                .isEqualTo(Set.copyOf(expected).size());
    }

    @Test
    void aLongTextChangesItsCaseAsAWholeDoes() {
        record Note(String text) {}
        ColTable<Note> notes = ColTable.of(Note.class);
        List<String> texts = List.of("ΟΔΟΣ ΣΑΣ\nΑΣΑ. ".repeat(200), "ßİ𐐀𐐨x".repeat(400), "ΑΣ".repeat(200));
        notes.insertMany(texts.stream().map(Note::new).toList());

        assertThat(notes.query().distinct(col(Note::text).lower()))
                .isEqualTo(texts.stream()
                        .map(text -> text.toLowerCase(Locale.ROOT))
                        .toList());
        assertThat(notes.query().distinct(col(Note::text).upper()))
                .isEqualTo(texts.stream()
                        .map(text -> text.toUpperCase(Locale.ROOT))
                        .toList());
    }

    @Test
    void shortPartsOfDifferentTextsAreToldApartByEachByteAndTheirLength() {
        SplittableRandom letters = new SplittableRandom(1);
        List<String> texts = IntStream.range(0, 6_000)
                .mapToObj(i -> letters.ints(letters.nextInt(12), 0, 3)
                        .mapToObj(List.of("\0", "a", "é")::get)
                        .collect(Collectors.joining()))
                .toList();
        ColTable<Row> table = Fixtures.tableOf(
                "string",
                IntStream.range(0, texts.size())
                        .mapToObj(i -> (10_000 + i) + texts.get(i))
                        .toArray());

        for (int length : new int[] {1, 7, 9}) {
            assertThat(table.query().countBy(col("v").substring(5, 5 + length)))
                    .isEqualTo(texts.stream()
                            .collect(Collectors.groupingBy(
                                    text -> text.substring(0, Math.min(length, text.length())),
                                    Collectors.counting())));
        }
    }

    @Test
    void oneLongWordEndsInItsOnlyFinalSigma() {
        ColTable<Row> table = Fixtures.tableOf("string", "Σ".repeat(20_000));

        assertThat(table.query().distinct(col("v").lower())).containsExactly("σ".repeat(19_999) + "ς");
    }

    @Test
    void choicesHaveTheTypesThatTheCompilerSees() {
        var large = col(Loan::size).eq(Size.LARGE);
        Long count = loans.query().sum(when(large, 1).otherwise(0));
        BigDecimal fees = loans.query().sum(when(large, col(Loan::fee)).otherwise(0));
        Optional<Integer> least = loans.query().min(col(Loan::days).orElse(0));
        Optional<Instant> latest = loans.query().max(col(Loan::back).orElse(NOON.plusSeconds(999)));
        Map<Size, Long> sizes =
                loans.query().countBy(when(col(Loan::id).eq(3), Size.SMALL).otherwise(col(Loan::size)));
        var label =
                when(col(Loan::days).gt(2), "long").when(large, col(Loan::name).lower());

        assertThat(count).isEqualTo(2);
        assertThat(fees).isEqualTo("2.75");
        assertThat(least).contains(0);
        assertThat(latest).contains(NOON.plusSeconds(999));
        assertThat(sizes).containsExactly(entry(Size.SMALL, 2L), entry(Size.LARGE, 1L));
        assertThat(loans.query().distinct(label.otherwiseNull().upper())).containsExactly("LONG", "ANN", "STRASSE");
        assertThat(label.otherwise("secret").name()).doesNotContain("long", "secret");
    }

    @Test
    void aValueThatIsNotChosenCannotOverflow() {
        ColTable<Row> table = tableOf("int64", "int64", List.of(Long.MAX_VALUE, 2L), List.of(1L, 2L));
        NamedColumn doubled = col("a").times(2);

        assertThat(table.query().sum(when(col("b").eq(2), doubled).otherwise(1)))
                .isEqualTo(5L);
        assertThat(table.query().max(col("b").orElse(doubled))).contains(2L);
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> table.query().sum(when(col("b").eq(1), doubled).otherwise(1)));
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> table.query().sum(when(doubled.gt(0), 1).otherwise(0)));
        assertRefused(ErrorCode.OVERFLOW, () -> table.query().sum(doubled.orElse(0)));
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> table.query().sum(col("a").negate().minus(1).abs()));
    }

    @Test
    void textFunctionsCountCodePoints() {
        ColTable<Row> table = tableOf(
                "string",
                "dictionary(x, Yy)",
                draw(() -> text("aZß😀İΣ@[")),
                draw(() -> random.nextBoolean() ? "x" : "Yy"));

        assertGives(table, col("a").lower(), row -> row.getString("a").toLowerCase(Locale.ROOT));
        assertGives(
                table,
                col("a").concat("-", col("b")).upper(),
                row -> (row.get("a") + "-" + row.get("b")).toUpperCase(Locale.ROOT));
        assertGives(
                table,
                col("b").concat("/", col("b")).lower(),
                row -> (row.get("b") + "/" + row.get("b")).toLowerCase(Locale.ROOT));
        assertGives(
                table,
                col("b").concat("@AZ[`az{ 0123").upper(),
                row -> (row.get("b") + "@AZ[`az{ 0123").toUpperCase(Locale.ROOT));
        assertGives(
                table,
                col("b").concat("@AZ[`az{ 0123").lower(),
                row -> (row.get("b") + "@AZ[`az{ 0123").toLowerCase(Locale.ROOT));
        assertGives(table, col("a").length(), row ->
                (int) row.getString("a").codePoints().count());
        assertGives(
                table,
                col("a").substring(1, 3),
                row -> row.getString("a")
                        .codePoints()
                        .skip(1)
                        .limit(2)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()));
    }

    private String text(String letters) {
        int[] points = letters.codePoints().toArray();
        return random.ints(random.nextInt(8), 0, points.length)
                .mapToObj(i -> Character.toString(points[i]))
                .collect(Collectors.joining());
    }

    @Test
    void likeMatchesWhatItsRegularExpressionDoes() {
        List<String> texts = draw(() -> text("aab😀%\n"));
        ColTable<Row> table = tableOf("string", "string", texts, texts);
        table.createSortedIndex("b");
        for (String drawn : draw(() -> text("ab😀%%_#"))) {
            Pattern regex =
                    Pattern.compile(drawn.replace("%", ".*").replace('_', '.').replace('#', '%'), Pattern.DOTALL);
            String pattern = drawn.replace("#", "\\%");
            long matches = texts.stream().filter(regex.asMatchPredicate()).count();

            assertThat(table.where(col("a").like(pattern)).count()).as(pattern).isEqualTo(matches);
            assertThat(table.where(col("b").like(pattern)).count()).as(pattern).isEqualTo(matches);
            assertThat(table.where(col("b").like(pattern).not()).count())
                    .as(pattern)
                    .isEqualTo(texts.size() - matches);
        }
    }

    @Test
    void likeDoesNotBacktrack() {
        List<String> texts = List.of("a".repeat(200_000), "a".repeat(200_000) + "bc");
        ColTable<Row> table = tableOf("string", "string", texts, texts);

        for (String pattern :
                List.of("%a".repeat(5000) + "%b%", "%" + "a_".repeat(100) + "b%", "%" + "a".repeat(100_000) + "b%_")) {
            assertThat(table.where(col("a").like(pattern)).count()).isEqualTo(1);
        }
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> table.where(col("a").like("%" + "a_".repeat(3000) + "%")));
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 0, 2, 9})
    void aProductNeedFitOnlyOnceItIsRounded(int scale) {
        ColTable<Row> table = tableOf(
                "decimal(10)",
                "decimal(12)",
                draw(() -> BigDecimal.valueOf(
                        random.nextLong(-100_000, 100_000) * (random.nextBoolean() ? 5 : 500_000_000), 10)),
                draw(() -> BigDecimal.valueOf(
                        random.nextBoolean() ? 1_000_000_000_000L : random.nextLong(-1L << 55, 1L << 55), 12)));
        Function<BigDecimal, Object> rounded =
                exact -> exact.setScale(scale, RoundingMode.HALF_UP).setScale(Math.max(0, scale));

        assertGives(table, col("a").round(scale), row -> rounded.apply((BigDecimal) row.get("a")));
        assertGives(
                table,
                col("a").times(col("b")).round(scale),
                row -> rounded.apply(((BigDecimal) row.get("a")).multiply((BigDecimal) row.get("b"))));
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> table.query()
                        .max(col("b").times(col("b")).times(Long.MAX_VALUE).round(scale)));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 2, 15})
    void aDoubleRoundsAsItPrints(int scale) {
        List<Double> doubles = draw(() -> random.nextInt(-4000, 4000) * 5 / 1000.0);
        ColTable<Row> table = tableOf("float64", "float32", doubles, doubles);
        for (String name : List.of("a", "b")) {
            assertGives(
                    table,
                    col(name).round(scale),
                    row -> new BigDecimal(row.get(name).toString())
                            .setScale(scale, RoundingMode.HALF_UP)
                            .doubleValue());
            assertGives(table, col(name).abs().negate(), row -> 0.0 - Math.abs(((Number) row.get(name)).doubleValue()));
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = ChronoUnit.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"CENTURIES", "MILLENNIA", "ERAS", "FOREVER"})
    void timesMoveAndAreCountedAsInJavaTime(ChronoUnit unit) {
        Supplier<Instant> times =
                () -> Instant.ofEpochSecond(random.nextLong(-1L << 30, 1L << 30), random.nextInt(1000) * 1_000_000L);
        ColTable<Row> table = tableOf("timestamp", "timestamp(6)", draw(times), draw(times));
        BiFunction<Row, String, ZonedDateTime> zoned = (row, name) -> ((Instant) row.get(name)).atZone(BERLIN);
        ColTable<Row> local = tableOf(
                "datetime",
                "int8",
                draw(() -> LocalDateTime.ofInstant(times.get(), BERLIN)),
                draw(() -> random.nextInt(-9, 9)));

        assertGives(
                table,
                col("a").plus(7, unit, BERLIN),
                row -> zoned.apply(row, "a").plus(7, unit).toInstant());
        assertGives(
                table,
                col("b").minus(11, unit, BERLIN),
                row -> zoned.apply(row, "b").minus(11, unit).toInstant().truncatedTo(ChronoUnit.MICROS));
        assertGives(
                table,
                col("a").until(col("b"), unit, BERLIN),
                row -> zoned.apply(row, "a").until(zoned.apply(row, "b"), unit));
        assertGives(
                local,
                col("a").minus(col("b"), unit),
                row -> ((LocalDateTime) row.get("a")).minus((Byte) row.get("b"), unit));
    }

    @Test
    void monthsEndEarlyAndOffsetsStay() {
        ZoneOffset east = ZoneOffset.ofHours(5);
        ColTable<Row> table = tableOf(
                "date",
                "offset_datetime(6)",
                draw(() -> LocalDate.ofEpochDay(random.nextInt(-40_000, 40_000))),
                draw(() -> NOON.plusSeconds(random.nextInt()).atOffset(east)));

        assertGives(table, col("a").minus(1, ChronoUnit.MONTHS), row -> ((LocalDate) row.get("a")).minusMonths(1));
        assertGives(table, col("a").plus(Duration.ofDays(2)), row -> ((LocalDate) row.get("a")).plusDays(2));
        assertGives(
                table,
                col("a").until(LocalDate.EPOCH, ChronoUnit.YEARS),
                row -> ChronoUnit.YEARS.between((LocalDate) row.get("a"), LocalDate.EPOCH));
        assertGives(table, col("b").minus(Duration.ofHours(30)), row -> ((OffsetDateTime) row.get("b")).minusHours(30));
        assertGives(
                table,
                col("b").plus(1, ChronoUnit.DAYS).orElse(NOON.atOffset(ZoneOffset.UTC)),
                row -> ((OffsetDateTime) row.get("b")).plusDays(1));
    }

    @Test
    void partsAreThoseOfJavaTime() {
        List<Instant> times = draw(() -> BERLIN.getRules()
                .nextTransition(Instant.ofEpochSecond(random.nextLong(-1L << 31, 1L << 31)))
                .getInstant()
                .plusNanos(random.nextLong(-1L << 47, 1L << 47)));
        ColTable<Row> table = tableOf(
                "timestamp",
                "time",
                times,
                times.stream().map(time -> LocalTime.ofInstant(time, BERLIN)).toList());
        for (ChronoField field : ChronoField.values()) {
            if (field.range().isIntValue() && field != ChronoField.OFFSET_SECONDS) {
                assertGives(
                        table,
                        part(col("a"), field, BERLIN),
                        row -> ((Instant) row.get("a")).atZone(BERLIN).get(field));
            }
        }
        assertGives(table, col("b").plus(Duration.ofHours(47)), row -> ((LocalTime) row.get("b")).plusHours(47));
        assertGives(table, part(col("b"), ChronoField.HOUR_OF_DAY), row -> ((LocalTime) row.get("b")).getHour());
    }

    @Test
    void durationsAreSummedAveragedAndRanked() {
        var kept = col(Loan::out).until(col(Loan::back));
        var median = Aggregate.median(kept);
        Duration centuries = Duration.ofDays(200 * 365);
        ColTable<Row> table = tableOf("duration", "int8", List.of(centuries, centuries), List.of(1, 2));

        assertThat(loans.query().sum(kept)).isEqualTo(Duration.ofSeconds(241));
        assertThat(loans.query().avg(kept)).contains(Duration.ofMillis(120_500));
        assertThat(loans.query().aggregate(median).get(median)).contains(Duration.ofMillis(120_500));
        assertThat(loans.where(col(Loan::id).eq(3)).avg(kept)).isEmpty();
        assertThat(loans.query()
                        .groupBy(col(Loan::size))
                        .having(median.gt(Duration.ofMinutes(2)))
                        .list())
                .hasSize(1);
        assertThat(loans.where(col(Loan::out).plus(kept).eq(col(Loan::back))).count())
                .isEqualTo(2);
        assertThat(table.query().sum(col("a").asDuration())).isEqualTo(centuries.multipliedBy(2));
        assertThat(table.query().avg(col("a").asDuration())).contains(centuries);
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> table.query().sum(col("b").asDuration()));
        assertRefused(ErrorCode.OVERFLOW, () -> table.query().max(col("a").plus(col("a"))));
    }

    @Test
    void anUpdateComputesFromTheRowAsItWas() {
        loans.query()
                .update(
                        col(Loan::name).to(col(Loan::name).concat("/", col(Loan::size))),
                        col(Loan::days).to(col(Loan::name).length().plus(col(Loan::days))),
                        col(Loan::fee)
                                .to(col(Loan::fee).times(new BigDecimal("1.19")).round(2)),
                        col(Loan::back).to(col(Loan::out).plus(col(Loan::days), ChronoUnit.DAYS)));
        List<Loan> updated = loans.query().list();

        assertThat(updated.get(0))
                .isEqualTo(new Loan(
                        1, "Ann/SMALL", 6, new BigDecimal("2.98"), NOON, NOON.plus(Duration.ofDays(3)), Size.SMALL));
        assertRefused(
                ErrorCode.NULL_VALUE, () -> loans.query().update(col(Loan::id).to(col(Loan::days))));
        assertRefused(
                ErrorCode.OUT_OF_RANGE,
                () -> loans.query().update(col(Loan::days).to(col(Loan::id).times(1L << 30))));
        assertRefused(
                ErrorCode.TYPE_MISMATCH,
                () -> loans.where(col(Loan::id).eq(9)).update(col("days").to(col("name"))));
        assertThat(loans.query().list()).isEqualTo(updated);
    }

    @Test
    void functionsWorkOnGroupsAndAsKeysOfLookUps() {
        ColTable<Row> people = tableOf("string", "int8", List.of("ann"), List.of(7));
        ColTable<Row> keyed = ColTable.builder(people.schema()).key("a").build();
        keyed.insertMany(people.query().list());
        var order = when(col("n").gt(1), col("size").lower()).otherwise("z");

        assertThat(loans.query().sum(Columns.lookup(col(Loan::name).lower(), keyed, col("b"))))
                .isEqualTo(14L);
        assertThat(loans.query()
                        .groupBy(col(Loan::size))
                        .aggregate(Aggregate.count().as("n"))
                        .orderBy(order.asc())
                        .list())
                .extracting(Group::count)
                .containsExactly(2L, 1L);

        assertThat(keyed.query()
                        .max(Columns.related(col("a"), loans, col(Loan::name).lower())
                                .count()))
                .contains(2L);
        assertThat(loans.where(Columns.related(col(Loan::name).upper(), keyed, col("a").upper())
                                .exists())
                        .count())
                .isEqualTo(2);
        assertThat(loans.where(Columns.search("ann larg", col(Loan::name).concat(" ", col(Loan::size)))
                                .matches())
                        .count())
                .isEqualTo(1);

        loans.query().update(col("days").to(Columns.lookup(col(Loan::name).lower(), keyed, col("b"))));
        assertThat(loans.query().list()).extracting(Loan::days).containsExactly(7, 7, null);
    }

    @Test
    void whatHasNoMeaningIsRefusedWithACode() {
        Map<Supplier<ColumnRef<? super Loan, ?>>, ErrorCode> cases = Map.of(
                () -> col("name").substring(2, 1), ErrorCode.INVALID_ARGUMENT,
                () -> col("fee").round(19), ErrorCode.INVALID_ARGUMENT,
                () -> col("out").plus(1, ChronoUnit.FOREVER), ErrorCode.INVALID_ARGUMENT,
                () -> col("out").plus(1, ChronoUnit.MONTHS), ErrorCode.INVALID_ARGUMENT,
                () -> part(col("out"), ChronoField.YEAR), ErrorCode.INVALID_ARGUMENT,
                () -> col("out").plus(col("fee"), ChronoUnit.DAYS), ErrorCode.TYPE_MISMATCH,
                () -> col("out").until(LocalDate.EPOCH, ChronoUnit.DAYS), ErrorCode.TYPE_MISMATCH,
                () -> col("name").concat(col("id")), ErrorCode.TYPE_MISMATCH,
                () -> col("days").orElse("none"), ErrorCode.TYPE_MISMATCH,
                () -> col("out").plus(300 * 365, ChronoUnit.DAYS), ErrorCode.OVERFLOW);

        cases.forEach((value, code) ->
                assertRefused(code, () -> loans.query().select(value.get()).list()));
        assertRefused(
                ErrorCode.INVALID_ARGUMENT, () -> loans.where(col(Loan::name).like("50\\")));
    }
}
