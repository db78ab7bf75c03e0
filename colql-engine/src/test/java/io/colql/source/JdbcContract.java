package io.colql.source;

import static io.colql.source.Edge.loads;
import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.execute;
import static io.colql.source.Fixtures.schema;
import static io.colql.source.Fixtures.sharing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.feed.Follower;
import io.colql.feed.PollingFeed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every database. The JVM is in Berlin, and each server in another zone. */
abstract class JdbcContract {
    static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");
    static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");

    private static final TimeZone JVM_ZONE = TimeZone.getDefault();

    enum Tier {
        BASIC,
        GOLD
    }

    record Price(
            long id,
            Instant validFrom,
            @ColqlType("decimal(2)?") BigDecimal amount,
            Integer stock,
            Tier tier) {}

    @BeforeAll
    static void moveToBerlin() {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    }

    @AfterAll
    static void moveBack() {
        TimeZone.setDefault(JVM_ZONE);
    }

    abstract DataSource database();

    /** Returns the edge values of the types that are this database's own. */
    abstract Stream<Edge> ownEdges();

    /** Returns the SQL type of a local time, to the microsecond. */
    String localType() {
        return "timestamp(6)";
    }

    /** Returns the SQL type of an instant, to the microsecond. */
    String instantType() {
        return "timestamp with time zone";
    }

    /** Returns whether the {@link #instantType} keeps the offset that a time was stored with. */
    boolean keepsOffsets() {
        return false;
    }

    String literal(Instant time) {
        return "'" + time.toString().replace('T', ' ') + "'";
    }

    /** Returns a query for a column {@code n} from 1 to {@code rows}, which the database sends as it is fetched. */
    abstract String series(int rows);

    /** Returns a query that works for minutes before its first row. */
    abstract String slowQuery();

    /** Returns a query for the settings of a session that a load may change. */
    abstract String sessionSettings();

    /** Ends the sessions of the database from outside, as a crash would. */
    abstract void dropConnections();

    final Jdbc query(String sql, Object... parameters) {
        return Jdbc.from(database(), sql, parameters);
    }

    /** Makes the table {@code cells}, with an {@code id} from 1 and a {@code v}, and returns a query for the latter. */
    final Jdbc store(String sqlType, String... literals) {
        List<String> rows = new ArrayList<>();
        for (String literal : literals) {
            rows.add("(" + (rows.size() + 1) + ", " + literal + ")");
        }
        run(
                "drop table if exists cells",
                "create table cells (id int, v " + sqlType + ")",
                "insert into cells values " + String.join(", ", rows));
        return query("select v from cells order by id");
    }

    void run(String... statements) {
        try (Connection connection = database().getConnection()) {
            Stream.of(statements).forEach(sql -> execute(sharing(connection), sql));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    final Jdbc where(String condition, Object... parameters) {
        return query("select id from cells where " + condition + " order by id", parameters);
    }

    static List<Object> ids(Jdbc source) {
        return values(source, "id int32");
    }

    /** Loads the one column of a query, with its type inferred. */
    static List<Object> values(Jdbc source) {
        ColTable<Row> table = source.toTable();
        return column(table, table.schema().names().get(0));
    }

    static List<Object> values(Jdbc source, String declaration) {
        return values(source.columns(schema(declaration)));
    }

    static void assertRefusedAt(int row, Jdbc source, ErrorCode code, String remedy) {
        ColqlException refusal = assertRefused(source::toTable, code, "row " + row + ":", remedy);
        assertThat(refusal.table()).isEqualTo("query");
        assertThat(refusal.column()).isEqualToIgnoringCase("v");
    }

    private Stream<Edge> commonEdges() {
        Stream<Edge> plain = Stream.of(
                loads("smallint", "-32768", "int16", Short.MIN_VALUE),
                loads("int", "-2147483648", "int32", Integer.MIN_VALUE),
                loads("int", "0", "int32", 0),
                loads("bigint", "-9223372036854775808", "int64", Long.MIN_VALUE),
                loads("bigint", "9007199254740993", "int64", 9007199254740993L),
                loads("double precision", "1.7976931348623157e308", "float64", Double.MAX_VALUE),
                loads("double precision", "0.30000000000000004", "float64", 0.1 + 0.2),
                loads("double precision", "0", "float64", 0.0),
                loads("decimal(10, 2)", "10", "decimal(2)", new BigDecimal("10.00")),
                loads("decimal(10, 2)", "-19.99", "decimal(2)", new BigDecimal("-19.99")),
                loads("decimal(14, 6)", "98765432.123456", "decimal(6)", new BigDecimal("98765432.123456")),
                loads("decimal(19)", "9223372036854775807", "int64", Long.MAX_VALUE),
                loads("boolean", "true", "boolean", true),
                loads("boolean", "false", "boolean", false),
                loads("varchar(9)", "''", "string", ""),
                loads("varchar(9)", "'007'", "string", "007"),
                loads("varchar(9)", "' ß''😀'", "string", " ß'😀"),
                loads("varchar(9)", "'a '", "string", "a "),
                loads("char(20)", "' English'", "string", " English"),
                loads("time", "'23:59:59'", "string", "23:59:59"));
        // 10 October 1582 is in no Julian or Gregorian calendar, and 02:30 is skipped or repeated in Berlin or New
        // York.
        Stream<Edge> dates = Stream.of("0001-01-01", "1500-03-01", "1582-10-10", "1893-04-01", "9999-12-31")
                .map(day -> loads("date", "'" + day + "'", "date", LocalDate.parse(day)));
        Stream<Edge> locals = Stream.of(
                        "0001-01-01 00:00:00",
                        "1582-10-10 12:00:00",
                        "1969-12-31 23:59:59.999999",
                        "2024-03-10 02:30:00",
                        "2024-03-31 02:30:00",
                        "2024-05-01 08:15:00",
                        "2024-05-01 18:30:05.123456",
                        "2024-10-27 02:30:00",
                        "9999-12-31 23:59:59.999999")
                .map(time -> loads(
                        localType(), "'" + time + "'", "datetime(6)", LocalDateTime.parse(time.replace(' ', 'T'))));
        Stream<Edge> instants = Stream.of(
                        "1970-01-01T00:00:01Z",
                        "2024-03-31T02:30:00Z",
                        "2024-05-01T12:00:00.000001Z",
                        "2024-10-27T00:30:00Z",
                        "2024-10-27T01:30:00Z",
                        "2024-11-03T05:30:00Z",
                        "2024-11-03T06:30:00Z",
                        "2038-01-19T03:14:07Z")
                .map(Instant::parse)
                .map(time -> loads(instantType(), literal(time), "timestamp(6)", time));
        return Stream.of(plain, dates, locals, instants).flatMap(edges -> edges);
    }

    /** Each value stands between nulls, since some drivers describe a column by its first row. */
    @TestFactory
    Stream<DynamicTest> edgeValuesLoadExactlyOrAreRefused() {
        return Stream.concat(commonEdges(), ownEdges())
                .map(edge -> dynamicTest(edge.toString(), () -> {
                    Jdbc inferred = store(edge.sqlType(), "null", edge.literal(), "null");
                    Jdbc declared = inferred.columns(schema("v " + edge.type() + "?"));
                    if (edge.refusal() == null) {
                        assertThat(inferred.schema().columns().values())
                                .as("%s", edge)
                                .containsExactly(ColumnType.parse(edge.type() + "?"));
                        assertThat(values(inferred)).as("%s", edge).containsExactly(null, edge.value(), null);
                        assertThat(values(declared)).as("%s", edge).containsExactly(null, edge.value(), null);
                    } else {
                        assertRefusedAt(2, inferred, edge.refusal(), "in the query");
                        assertRefusedAt(2, declared, edge.refusal(), "in the query");
                        if (edge.value() != null) {
                            assertThat(values(inferred, "v string?"))
                                    .as("%s", edge)
                                    .containsExactly(null, edge.value(), null);
                        }
                    }
                    if (edge.comparable()) {
                        assertThat(ids(where("v = ?", edge.value())))
                                .as("%s", edge)
                                .containsExactly(2);
                    }
                }));
    }

    @Test
    void takesTheValuesOfEverySourceFromText() throws Exception {
        try (Connection connection = database().getConnection()) {
            store(
                    "varchar(60)",
                    ValueCases.all().map(each -> "'" + each.text() + "'").toArray(String[]::new));
            int id = 1;
            for (ValueCases.Case each : ValueCases.all().toList()) {
                Jdbc row = Jdbc.from(sharing(connection), "select id, v from cells where id = ?", id++);
                each.check(() -> column(row.columns(each.schema()).zone(ValueCases.ZONE), "v")
                        .get(0));
            }
        }
    }

    /** A parameter finds the rows that a comparison of the loaded values would. */
    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"Asia/Tokyo", "Europe/Berlin", "-03:30"})
    void everyTimeParameterMeetsEveryTimeColumnAsItLoads(String zoneId) throws SQLException {
        ZoneId zone = zoneId == null ? ZoneOffset.UTC : ZoneId.of(zoneId);
        LocalDate day = LocalDate.of(2024, 5, 1);
        Instant midnight = day.atStartOfDay(zone).toInstant();
        Instant noon = midnight.plus(Duration.ofHours(12));
        Map<Object, Instant> parameters = Map.of(
                day,
                midnight,
                day.atStartOfDay(),
                midnight,
                day.atTime(12, 0),
                noon,
                midnight,
                midnight,
                noon,
                noon,
                noon.atOffset(ZoneOffset.ofHours(-7)),
                noon,
                noon.atZone(ZoneId.of("Australia/Sydney")),
                noon);
        Map<String, IntPredicate> operators = Map.of("=", c -> c == 0, ">=", c -> c >= 0, "<", c -> c < 0);
        Map<String, Stream<String>> columns = Map.of(
                "date",
                Stream.of("'2024-04-30'", "'2024-05-01'", "'2024-05-02'"),
                localType(),
                Stream.of("04-30 23:59:59", "05-01 00:00:00", "05-01 11:59:59.5", "05-01 12:00:00", "05-01 12:00:01")
                        .map(time -> "'2024-" + time + "'"),
                instantType(),
                Stream.of(midnight.minusSeconds(1), midnight, noon.minusMillis(500), noon, noon.plusSeconds(1))
                        .map(this::literal));

        try (Connection connection = database().getConnection()) {
            columns.forEach((sqlType, literals) -> {
                List<Object> all =
                        values(inZone(store(sqlType, literals.toArray(String[]::new)), zoneId), "v timestamp");
                assertThat(all).contains(midnight);
                parameters.forEach((parameter, instant) -> operators.forEach((operator, holds) -> {
                    String sql = "select v from cells where v " + operator + " ? order by id";
                    assertThat(values(inZone(Jdbc.from(sharing(connection), sql, parameter), zoneId), "v timestamp"))
                            .as("%s %s %s", sqlType, operator, parameter)
                            .isEqualTo(all.stream()
                                    .filter(time -> holds.test(((Instant) time).compareTo(instant)))
                                    .toList());
                }));
            });
        }
    }

    private static Jdbc inZone(Jdbc source, String zoneId) {
        return zoneId == null ? source : source.zone(ZoneId.of(zoneId));
    }

    @Test
    void otherParametersKeepTheirMeaning() {
        store("int", "5", "2024");
        for (Object five : List.of((byte) 5, (short) 5, 5L, 5f, 5.0, BigInteger.valueOf(5), new BigDecimal("5.00"))) {
            assertThat(ids(where("v + 0 = ?", five))).as("%s", five.getClass()).containsExactly(1);
        }
        assertThat(ids(where("v + 0 > ?", new BigDecimal("5.5")))).containsExactly(2);
        assertThat(ids(where("v = ?", Year.of(2024)))).containsExactly(2);
        assertThat(ids(where("v = ?", (Object) null))).isEmpty();
        assertRefused(where("v = ?", Instant.MAX)::toTable, ErrorCode.INVALID_ARGUMENT, "parameter 1");

        store("time(3)", "'10:15:00'", "'10:15:00.5'");
        assertThat(ids(where("v = ?", LocalTime.of(10, 15)))).containsExactly(1);
        assertThat(ids(where("v = ?", LocalTime.parse("10:15:00.5")))).containsExactly(2);

        UUID key = new UUID(1, 2);
        store("varchar(36)", "'" + key + "'");
        assertThat(ids(where("v = ?", key))).containsExactly(1);

        Jdbc texts = store("varchar(36)", "'" + key + "'", "'GOLD'", "'x'");
        assertThat(ids(where("(? is null or v = ?)", Tier.GOLD, Tier.GOLD))).containsExactly(2);
        assertThat(ids(where("v = ?", 'x'))).containsExactly(3);
        assertRefusedAt(2, texts.columns(schema("v uuid")), ErrorCode.TYPE_MISMATCH, "as string");
        assertThat(values(query("select upper(v) as v from cells where id = 3 limit ?", 1)))
                .containsExactly("X");
    }

    record Money(@ColqlType("decimal(2)") BigDecimal amount, Currency currency) {}

    record Item(@PrimaryKey String shop, @PrimaryKey int sku, Money price) {}

    @Test
    void columnsFillAnEmbeddedRecordAndAKeyRefusesNull() {
        run(
                "drop table if exists items",
                "create table items (shop varchar(9), sku int, price_amount decimal(9, 2), price_currency char(3))",
                "insert into items values ('a', 1, 19.99, 'EUR'), ('a', 2, null, null), (null, 3, 1, 'EUR'),"
                        + " ('a', 4, 1, '???'), ('a', 5, null, 'EUR')");
        ColTable<Item> items = ColTable.builder(Item.class)
                .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance)
                .build();
        String firstAnd = "select * from items where sku in (1, ?) order by sku";

        query(firstAnd, 2).replaceRowsOf(items);

        assertRefused(
                () -> query(firstAnd, 3).replaceRowsOf(items), ErrorCode.NULL_VALUE, "'shop'", "row 2:", "table's key");
        assertRefused(() -> query(firstAnd, 4).replaceRowsOf(items), ErrorCode.TYPE_MISMATCH, "'price.currency'");
        assertRefused(() -> query(firstAnd, 5).replaceRowsOf(items), ErrorCode.NULL_VALUE, "'price.amount'");
        assertRefused(() -> query(firstAnd, 1).appendTo(items), ErrorCode.DUPLICATE_KEY, "shop+sku");
        assertThat(items.query().list())
                .containsExactly(
                        new Item("a", 1, new Money(new BigDecimal("19.99"), Currency.getInstance("EUR"))),
                        new Item("a", 2, null));
    }

    @Test
    void aTimeOfDayFillsATimeOrADuration() {
        Jdbc times = store("time(6)", "'00:00:00'", "null", "'02:30:00.5'", "'23:59:59.999999'");
        LocalTime last = LocalTime.parse("23:59:59.999999");

        assertThat(values(times, "v time?"))
                .containsExactly(LocalTime.MIDNIGHT, null, LocalTime.parse("02:30:00.5"), last);
        assertThat(values(times, "v duration?"))
                .containsExactly(
                        Duration.ZERO, null, Duration.parse("PT2H30M0.5S"), Duration.ofNanos(last.toNanoOfDay()));
        assertThat(ids(where("v = ?", last))).containsExactly(4);

        Jdbc numbers = store("int", "90");
        assertRefusedAt(1, numbers.columns(schema("v duration")), ErrorCode.INVALID_SOURCE, "has no unit");
        assertRefusedAt(1, numbers.columns(schema("v time")), ErrorCode.TYPE_MISMATCH, "declare the column as");
    }

    @Test
    void aTimeWithoutAnOffsetOfItsOwnGetsTheZones() {
        Jdbc locals = store(localType(), "'2024-05-01 21:00:00'").columns(schema("v offset_datetime"));
        assertThat(values(locals.zone(TOKYO))).containsExactly(OffsetDateTime.parse("2024-05-01T21:00+09:00"));

        Jdbc instants = store(instantType(), literal(NOON), "null").columns(schema("v offset_datetime(6)?"));
        assertThat(values(instants)).containsExactly(NOON.atOffset(ZoneOffset.UTC), null);
        assertThat(values(instants.zone(TOKYO)))
                .containsExactly(OffsetDateTime.ofInstant(NOON, keepsOffsets() ? ZoneOffset.UTC : TOKYO), null);

        Jdbc stored = store(keepsOffsets() ? instantType() : "varchar(40)", "'2024-05-01 17:45:00+05:45'");
        assertThat(values(stored, "v offset_datetime")).containsExactly(OffsetDateTime.parse("2024-05-01T17:45+05:45"));
    }

    @Test
    void listsInTextFillCollections() {
        record Account(Set<Tier> v) {}
        ColTable<Account> accounts = ColTable.of(Account.class);

        store("varchar(40)", "'gold,BASIC'", "'[\"GOLD\"]'", "''", "null").replaceRowsOf(accounts);

        assertThat(accounts.query().list())
                .map(Account::v)
                .containsExactly(Set.of(Tier.BASIC, Tier.GOLD), Set.of(Tier.GOLD), Set.of(), null);
        Jdbc numbers = store("varchar(40)", "'[2, 1, 2]'", "'[300]'", "'[1, null]'");
        assertRefusedAt(2, numbers.columns(schema("v list(int8)")), ErrorCode.OUT_OF_RANGE, "300");
        assertRefusedAt(3, numbers.columns(schema("v list(int16)?")), ErrorCode.NULL_VALUE, "out of the array");
    }

    /** For a database that has arrays. */
    final void checkArrays() {
        List<String> awkward = List.of("a b", "", "NULL", "\"q\"", "c,d", "{e}", "\\", " f", "g\u2003", "[h]", "a b");
        String literal = awkward.stream().collect(Collectors.joining("', '", "array['", "']"));
        Jdbc texts = store("varchar(9) array", literal, "null", "cast(array[] as varchar(9) array)");
        assertThat(values(texts, "v list(string)?")).containsExactly(awkward, null, List.of());
        assertThat(values(texts, "v set(string)?")).containsExactly(Set.copyOf(awkward), null, Set.of());
        assertThat(ids(where("v = ?", awkward))).containsExactly(1);
        assertThat(ids(where("id = any(?)", Set.of(1, 3)))).containsExactly(1, 3);
        assertThat(ids(where("id = any(?)", List.of()))).isEmpty();
        assertRefused(where("v = ?", Arrays.asList("a", null))::toTable, ErrorCode.INVALID_ARGUMENT, "parameter 1");

        store("varchar(9) array", "array['GOLD']", "array['BASIC']");
        assertThat(ids(where("v = ?", List.of(Tier.BASIC)))).containsExactly(2);

        assertThat(values(store("char(3) array", "array['a', ' b']"), "v list(string)"))
                .containsExactly(List.of("a", " b"));
        UUID id = new UUID(1, 2);
        assertThat(values(store("uuid array", "array[cast('" + id + "' as uuid)]"), "v set(uuid)"))
                .containsExactly(Set.of(id));
        assertThat(ids(where("v = ?", List.of(id)))).containsExactly(1);

        Jdbc numbers = store("bigint array", "array[9007199254740993, -1]", "array[1, null]");
        assertThat(values(query("select v from cells where id = 1"), "v list(int64)"))
                .containsExactly(List.of(9007199254740993L, -1L));
        assertRefusedAt(1, numbers.columns(schema("v list(int32)")), ErrorCode.OUT_OF_RANGE, "in the query");
        assertRefusedAt(2, numbers.columns(schema("v list(int64)")), ErrorCode.NULL_VALUE, "out of the array");
        Jdbc nested = query("select array[array['a'], array['b']] as v").columns(schema("v list(string)"));
        assertRefusedAt(1, nested, ErrorCode.TYPE_MISMATCH, "in the query");
    }

    /** For a database that has a SQL type for durations. Each literal stands with its value, in ascending order. */
    final void checkDurations(String sqlType, String... literalsAndValues) {
        int count = literalsAndValues.length / 2;
        List<Duration> durations = IntStream.range(0, count)
                .mapToObj(i -> Duration.parse(literalsAndValues[2 * i + 1]))
                .toList();
        Jdbc stored = store(
                sqlType,
                IntStream.range(0, count)
                        .mapToObj(i -> literalsAndValues[2 * i])
                        .toArray(String[]::new));

        assertThat(stored.schema().columns().values()).containsExactly(ColumnType.STRING.nullable());
        assertThat(values(stored, "v duration")).isEqualTo(durations);
        for (int i = 0; i < count; i++) {
            assertThat(ids(where("v = ?", durations.get(i)))).containsExactly(i + 1);
            assertThat(ids(where("v < ?", durations.get(i)))).hasSize(i);
        }
    }

    @Test
    void aZoneRelatesLocalTimesAndInstants() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        for (String unclear : List.of("'2024-03-31 02:30:00'", "'2024-10-27 02:30:00'")) {
            Jdbc locals = store(localType(), "'2024-05-01 12:00:00'", unclear).columns(schema("v timestamp"));
            assertThat(values(locals)).startsWith(NOON);
            assertThat(values(locals.zone(TOKYO))).startsWith(NOON.minus(Duration.ofHours(9)));
            assertRefusedAt(2, locals.zone(berlin), ErrorCode.INVALID_SOURCE, "set a fixed zone");
        }
        Jdbc instants = store(instantType(), literal(NOON));
        assertThat(values(instants, "v datetime")).containsExactly(LocalDateTime.parse("2024-05-01T12:00"));
        assertThat(values(instants.zone(TOKYO), "v datetime")).containsExactly(LocalDateTime.parse("2024-05-01T21:00"));
        assertRefusedAt(1, instants.columns(schema("v date")), ErrorCode.TYPE_MISMATCH, "as timestamp(6)");
    }

    @Test
    void timesInTextLoadAsTimes() {
        Jdbc texts = store(
                "varchar(40)",
                "'2024-05-01 12:00'",
                "'2024-05-01T12:00:00Z'",
                "'2024-05-01 14:00:00.000+02'",
                "'2024-05-01 17:30:00 +05:30'",
                "'2024-05-01T08:30-0330'");
        assertThat(values(texts, "v timestamp")).hasSize(5).containsOnly(NOON);

        for (String bad : List.of("'2024-02-30'", "'2024-05-01 25:00'", "'2024-05-01 12:00 CET'", "''")) {
            Jdbc source = store("varchar(40)", bad).columns(schema("v datetime"));
            assertRefusedAt(1, source, ErrorCode.TYPE_MISMATCH, "as string");
        }
    }

    @Test
    void fillsARecordTableByName() {
        Price gold = new Price(9007199254740993L, NOON, new BigDecimal("7.50"), 0, Tier.GOLD);
        Price basic = new Price(2, NOON.plusSeconds(1), null, null, Tier.BASIC);
        run(
                "drop table if exists prices",
                "create table prices (tier varchar(9), id bigint, valid_from " + instantType()
                        + ", amount numeric(9, 2), stock int, unused " + binaryType() + ")",
                "insert into prices values ('GOLD', 9007199254740993, " + literal(NOON) + ", 7.5, 0, " + binaryLiteral()
                        + "), ('basic', 2, " + literal(basic.validFrom()) + ", null, null, null)");
        ColTable<Price> prices = ColTable.of(Price.class);

        assertThat(query("select * from prices order by valid_from").appendTo(prices))
                .isEqualTo(2);
        assertThat(prices.query().list()).containsExactly(gold, basic);

        query("select * from prices where tier = ? and valid_from = ?", Tier.GOLD, gold.validFrom())
                .replaceRowsOf(prices);
        assertThat(prices.query().list()).containsExactly(gold);
        assertRefused(query("select * from prices")::toTable, ErrorCode.SCHEMA_MISMATCH, "cast it");
        assertRefused(() -> query("select id from prices").appendTo(prices), ErrorCode.SCHEMA_MISMATCH, "validFrom");
    }

    String binaryType() {
        return "blob";
    }

    String binaryLiteral() {
        return "x'00ff'";
    }

    @Test
    void decimalsAreExactOrRefusedByRowAndColumn() {
        Jdbc wide = store("numeric(38, 12)", "1.5", "98765432.123456");
        assertThat(values(wide)).containsExactly(new BigDecimal("1.500000"), new BigDecimal("98765432.123456"));
        assertThat(wide.columnType("V", ColumnType.FLOAT64).schema().columns().values())
                .containsExactly(ColumnType.FLOAT64);
        assertRefusedAt(2, wide.columns(schema("v decimal(2)")), ErrorCode.TYPE_MISMATCH, "123456");
        assertRefusedAt(1, wide.columns(schema("v int64")), ErrorCode.TYPE_MISMATCH, "in the query");
        assertThat(values(store("decimal(10, 2)", "10", "19.99")))
                .containsExactly(new BigDecimal("10.00"), new BigDecimal("19.99"));
    }

    @Test
    void convertsWithoutLoss() {
        Jdbc mixed = query("select 1 as a, 'N' as b, 12 as c, '2024-03-04' as d, cast(3.00 as decimal(5, 2)) as e");
        ColTable<Row> table = mixed.columns(schema("a boolean", "b boolean", "c string", "d date", "e uint8"))
                .toTable();
        assertThat(table.query().first().orElseThrow().values())
                .containsExactly(true, false, "12", LocalDate.of(2024, 3, 4), 3);
        assertRefused(mixed.columns(schema("c boolean"))::toTable, ErrorCode.TYPE_MISMATCH, "row 1", "12");

        Jdbc numbers = store("int", "1", "300", "null");
        assertRefusedAt(2, numbers.columns(schema("v int8?")), ErrorCode.OUT_OF_RANGE, "as int64");
        assertRefusedAt(3, numbers.columns(schema("v int32")), ErrorCode.NULL_VALUE, "nullable");
        assertRefusedAt(2, numbers.columns(schema("v dictionary(1)?")), ErrorCode.UNKNOWN_VALUE, "add it");
    }

    @Test
    @Timeout(30)
    void aTimeoutStopsAQueryThatGivesNoRow() throws SQLException {
        try (Connection connection = database().getConnection()) {
            Jdbc slow = Jdbc.from(sharing(connection), slowQuery()).timeout(Duration.ofMillis(1));
            assertRefused(slow::toTable, ErrorCode.IO_ERROR, "timeout of 1 s");
            assertThat(values(Jdbc.from(sharing(connection), series(3)).timeout(Duration.ofMinutes(1))))
                    .hasSize(3);
        }
    }

    @Test
    @Timeout(30)
    void aTimeoutStopsALoadThatStreams() {
        ColTable<Row> table = tableOfOneRow();
        Jdbc endless = query(series(Integer.MAX_VALUE)).timeout(Duration.ofSeconds(1));
        assertRefused(() -> endless.replaceRowsOf(table), ErrorCode.IO_ERROR, ", row ", "timeout of 1 s");
        assertThat(column(table, "n")).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void leavesTheSessionsZoneAsItWas(boolean autoCommit) throws SQLException {
        store(instantType(), literal(NOON));
        try (Connection connection = database().getConnection()) {
            connection.setAutoCommit(autoCommit);
            Jdbc settings = Jdbc.from(sharing(connection), sessionSettings());
            List<Object> before = values(settings);
            Jdbc timed = Jdbc.from(sharing(connection), "select v from cells where v = ?", NOON)
                    .zone(TOKYO);

            assertThat(values(timed)).containsExactly(NOON);
            assertThat(values(settings)).isEqualTo(before);
            assertRefusedAt(1, timed.columns(schema("v boolean")), ErrorCode.TYPE_MISMATCH, "in the query");
            assertThat(values(settings)).isEqualTo(before);
        }
    }

    @Test
    void givesTheConnectionBackAsItWas() throws SQLException {
        try (Connection connection = database().getConnection()) {
            DataSource pool = sharing(connection);
            assertThat(Jdbc.from(pool, series(3)).toTable().size()).isEqualTo(3);
            assertThat(connection.getAutoCommit()).isTrue();
            assertRefused(Jdbc.from(pool, "select * from absent")::toTable, ErrorCode.IO_ERROR);
            assertThat(connection.getAutoCommit()).isTrue();

            store("date", "null");
            connection.setAutoCommit(false);
            execute(pool, "insert into cells values (2, '2024-05-01')");
            Jdbc drafts = Jdbc.from(pool, "select * from cells where v < ? and ? <> ''", NOON, "a");
            assertThat(drafts.toTable().size()).isEqualTo(1);
            connection.rollback();
            assertThat(drafts.toTable().size()).isZero();
        }
    }

    /** Returns a feed that polls only when asked to. */
    private static PollingFeed polling(DataSource database, String select) {
        return PollingFeed.of(Jdbc.from(database, select), select + " where v >= ?", "v")
                .interval(Duration.ofDays(1));
    }

    /** Returns the SQL for the day of the instant {@code v}. */
    String dayOfV() {
        return "cast(v as date)";
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-05-01T23:30:00Z", "2024-05-01T00:30:00Z"})
    void aPollGivesTheDayThatItsLoadGave(String time) {
        String placed = literal(Instant.parse(time));
        store(instantType(), placed);
        ColTable<Row> table =
                ColTable.builder(schema("id int32", "d date")).key("id").build();
        List<Object> days = new CopyOnWriteArrayList<>();
        table.onChange(Runnable::run, changes -> days.addAll(column(table, "d")));
        try (Follower follower =
                Follower.start(table, polling(database(), "select id, v, " + dayOfV() + " as d from cells"))) {
            follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
            run("insert into cells values (2, " + placed + ")");
            follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
        }
        assertThat(column(table, "d")).hasSize(2).containsOnly(LocalDate.of(2024, 5, 1));
        assertThat(days).containsOnly(LocalDate.of(2024, 5, 1));
    }

    @Test
    void aPollSeesNewRowsThroughAPoolThatNeverRollsBack() throws SQLException {
        store("int", "1");
        ColTable<Row> table = ColTable.builder(schema("id int32")).key("id").build();
        try (Connection connection = database().getConnection()) {
            connection.setAutoCommit(false);
            try (Follower follower = Follower.start(table, polling(sharing(connection), "select id, v from cells"))) {
                follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
                run("insert into cells values (2, 2)");
                follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
            }
        }
        assertThat(column(table, "id")).containsExactly(1, 2);
    }

    /** For a database that says whether a transaction has begun. */
    final void checkLoadEndsOnlyItsOwnTransaction() throws SQLException {
        store("int", "1");
        try (Connection connection = database().getConnection()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            Jdbc all = Jdbc.from(sharing(connection), "select id from cells order by id");
            assertThat(ids(all)).containsExactly(1);
            run("insert into cells values (2, 2)");
            assertThat(ids(all)).containsExactly(1, 2);

            execute(sharing(connection), "select * from cells");
            run("insert into cells values (3, 3)");
            assertThat(ids(all)).as("in the caller's transaction").containsExactly(1, 2);
            assertThat(ids(all)).as("which goes on").containsExactly(1, 2);

            ColTable<Row> table = ColTable.builder(schema("id int32")).key("id").build();
            try (Follower follower = Follower.start(table, polling(sharing(connection), "select id, v from cells"))) {
                follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
            }
            assertThat(table.size()).as("a feed has no caller").isEqualTo(3);
        }
    }

    @Test
    void errorsShowNeitherSqlNorParameters() {
        Jdbc broken = query("select secret_column from absent where token = ?", "hunter2");
        assertThat(assertRefused(broken::toTable, ErrorCode.IO_ERROR, "SQL state"))
                .hasMessageNotContainingAny("secret", "absent", "hunter2")
                .hasCauseInstanceOf(SQLException.class);
        assertThat(broken.toString()).doesNotContain("secret", "hunter2");
    }

    @Test
    void aDatabaseThatGoesAwayLeavesTheTableAsItWas() {
        ColTable<Row> table = tableOfOneRow();
        Jdbc doomed = query(series(Integer.MAX_VALUE)).onProgress(rows -> {
            if (rows == 4096) {
                dropConnections();
            }
        });
        assertRefused(() -> doomed.replaceRowsOf(table), ErrorCode.IO_ERROR, ", row ");
        assertRefused(() -> doomed.appendTo(table), ErrorCode.IO_ERROR, ", row ");
        assertThat(column(table, "n")).containsExactly(0L);
        assertThat(query(series(2)).appendTo(table)).isEqualTo(2);
    }

    @Test
    void anInterruptLeavesTheTableAsItWas() {
        ColTable<Row> table = tableOfOneRow();
        Jdbc doomed =
                query(series(20_000)).onProgress(rows -> Thread.currentThread().interrupt());
        try {
            assertRefused(() -> doomed.replaceRowsOf(table), ErrorCode.IO_ERROR, "interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(column(table, "n")).containsExactly(0L);
    }

    private static ColTable<Row> tableOfOneRow() {
        ColTable<Row> table = ColTable.builder(schema("n int64")).build();
        table.insert(Row.of(Map.of("n", 0)));
        return table;
    }
}
