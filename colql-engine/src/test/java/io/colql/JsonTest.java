package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.colql.feed.FeedStatus;
import io.colql.internal.feed.FeedReport;
import io.colql.internal.util.BadRequestException;
import io.colql.testing.ManualExecutor;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes here are a promise. Each is checked on both generations of Jackson. */
class JsonTest {
    enum Size {
        S,
        L
    }

    record Money(@ColqlType("decimal(2)?") BigDecimal amount, Currency currency) {}

    record Item(@PrimaryKey long id, String brand, int stock, Size size, Money price, Set<String> tags, Instant at) {}

    private final List<Object> heard = new ArrayList<>();
    private final ColTable<Item> items = ColTable.builder(Item.class)
            .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance)
            .onQuery(heard::add)
            .onIndexEvent(heard::add)
            .build();

    JsonTest() {
        Money price = new Money(new BigDecimal("1.50"), Currency.getInstance("EUR"));
        items.insertMany(List.of(
                new Item(1, null, 2, Size.S, price, Set.of(), null),
                new Item(2, null, 3, Size.S, null, Set.of(), null),
                new Item(3, "acme", 4, Size.L, null, Set.of(), null)));
    }

    /** Jackson 2 needs its module for times, which Spring Boot adds, so here they are written as text by hand. */
    private static List<String> written(Object value) throws Exception {
        ObjectMapper two = new ObjectMapper()
                .registerModule(new SimpleModule()
                        .addSerializer(Instant.class, ToStringSerializer.instance)
                        .addSerializer(Duration.class, ToStringSerializer.instance));
        return List.of(
                two.writeValueAsString(value), new tools.jackson.databind.ObjectMapper().writeValueAsString(value));
    }

    private static void assertJson(Object value, String expected) throws Exception {
        assertThat(written(value)).containsOnly(expected.replace('\'', '"'));
    }

    private static void assertJsonHas(Object value, String... parts) throws Exception {
        for (String part : parts) {
            assertThat(written(value)).allSatisfy(json -> assertThat(json).contains(part.replace('\'', '"')));
        }
    }

    @Test
    void groupsHaveAKeyACountAndNamedAggregates() throws Exception {
        assertJson(
                items.query()
                        .groupBy(col(Item::brand))
                        .aggregate(Aggregate.sum(col(Item::stock)).as("units"), Aggregate.max("price.amount"))
                        .list(),
                "[{'key':{'brand':null},'count':2,'aggregates':{'units':5,'max(price.amount)':1.50}},"
                        + "{'key':{'brand':'acme'},'count':1,'aggregates':{'units':4,'max(price.amount)':null}}]");
    }

    @Test
    void aCountOfNullsGetsANameThatNoValueHas() throws Exception {
        assertJson(items.query().countBy(col(Item::brand)), "{'(null)':2,'acme':1}");
        assertJson(items.query().countBy(col(Item::size)), "{'S':2,'L':1}");

        items.updateByKey(3L, col(Item::brand).to("(null)"));

        assertJson(List.of(items.query().countBy(col(Item::brand))), "[{'((null))':2,'(null)':1}]");
        assertThat(items.query().countBy(col(Item::brand)))
                .containsEntry(null, 2L)
                .hasSize(2);
    }

    @Test
    void schemasResultsAndQueryValues() throws Exception {
        Results<Row> two = items.query().limit(1).select("id", "brand");

        assertJson(two.schema(), "{'id':'int64','brand':'string?'}");
        assertJson(two, "[{'id':1,'brand':null}]");
        assertJson(two.page(), "{'rows':[{'id':1,'brand':null}],'total':3}");
        for (Object value :
                List.of(col("id"), col("id").eq(1), col("id").desc(), col("id").to(1), Aggregate.count())) {
            assertJson(value, "'" + value + "'");
        }
    }

    @Test
    void reportsHaveAFieldForEachMethod() throws Exception {
        items.createSortedIndex("stock");
        items.where(col(Item::stock).gt(2)).list();

        assertJsonHas(items.diagnostics(), "'rowCount':3", "'type':'int64'", "'mode':'AUTO'", "'lastSortTime':'PT");
        assertJsonHas(items.query().explain(), "'table':'item'", "'columnsRead':['id'");
        assertJsonHas(
                heard, "'type':'CREATED'", "'operation':'list'", "'scanType':", "'duration':'PT", "'resultCount':2");

        TableDiagnostics diagnostics = items.diagnostics();
        assertFields(TableDiagnostics.class, diagnostics);
        assertFields(ColumnDiagnostics.class, diagnostics.columns().get(0));
        assertFields(IndexDiagnostics.class, diagnostics.indexes().get(0));
        assertFields(QueryPlan.class, items.query().explain());
        assertFields(QueryInfo.class, heard.get(heard.size() - 1));
        assertFields(IndexEvent.class, heard.get(0));
        assertFields(FeedStatus.class, new FeedReport(FeedStatus.State.LIVE, true, 0, 0, 0, 0, 0, null, null));
    }

    private static void assertFields(Class<?> type, Object report) throws Exception {
        List<String> accessors = Stream.of(type.getMethods())
                .filter(method ->
                        method.getParameterCount() == 0 && !Throwable.class.isAssignableFrom(method.getReturnType()))
                .map(Method::getName)
                .toList();
        for (String json : written(report)) {
            assertThat(new ObjectMapper().readTree(json).fieldNames())
                    .toIterable()
                    .as(type.getSimpleName())
                    .containsExactlyInAnyOrderElementsOf(accessors);
        }
    }

    @Test
    void changesHaveTheRowsBeforeAndAfter() throws Exception {
        ColTable<Row> numbers =
                ColTable.builder(Schema.builder().column("n", "int32").build()).build();
        ManualExecutor executor = new ManualExecutor();
        List<Changes<Row>> commits = new ArrayList<>();
        numbers.onChange(executor, commits::add);

        numbers.insert(numbers.parseJson("{\"n\": 7}"));
        executor.runAll();

        assertJson(commits, "[{'number':1,'reset':false,'changes':[{'before':null,'after':{'n':7}}]}]");
    }

    @Test
    void aBodyUpdatesOnlyWhatItNames() {
        String body = """
                {"size": "L", "price": {"amount": 1234567890123456.78}, "tags": ["a"], "at": "2026-01-01T01:00:00+01:00"}""";

        items.updateByKey(1L, items.parseJson(body));

        Money price = new Money(new BigDecimal("1234567890123456.78"), Currency.getInstance("EUR"));
        assertThat(items.findByKey(1L))
                .contains(new Item(1, null, 2, Size.L, price, Set.of("a"), Instant.parse("2026-01-01T00:00:00Z")));

        items.updateByKey(1L, items.parseJson("{\"price\": null}"));

        assertThat(items.findByKey(1L).orElseThrow().price()).isNull();
    }

    @Test
    void aClientSetsOnlyTheColumnsThatTheCallerNames() {
        assertThat(items.parseJson("{\"id\": 9}", col(Item::id))).containsOnlyKeys("id");
        assertThat(items.parseJson("{\"price\": null}", "price")).containsOnlyKeys("price.amount", "price.currency");
        for (String body : List.of(
                "{'id': 9}",
                "{'stock': 1, 'size': 'L'}",
                "{'price': null}",
                "{'price': {'currency': 'USD'}}",
                "{'bran': 1}")) {
            assertThatExceptionOfType(BadRequestException.class)
                    .isThrownBy(() -> items.parseJson(body.replace('\'', '"'), "stock", "price.amount"))
                    .returns(ErrorCode.INVALID_COLUMN, ColqlException::code)
                    .withMessageContaining("stock, price.amount")
                    .withMessageNotContaining("brand");
        }
        // A wrong name among those is no fault of the client's.
        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(() -> items.parseJson("{\"stock\": 1}", "stok"))
                .isNotInstanceOf(BadRequestException.class);
    }

    @Test
    void aBodyOfTooManyValuesIsRefusedBeforeItIsParsed() {
        for (String tags : List.of(
                "[" + "{},".repeat(300_000) + "{}]",
                '"' + "a,".repeat(600_000) + '"',
                '"' + "渤".repeat(4 << 20) + '"')) {
            assertThatExceptionOfType(BadRequestException.class)
                    .isThrownBy(() -> items.parseJson("{\"tags\": " + tags + "}"))
                    .returns(ErrorCode.LIMIT_EXCEEDED, ColqlException::code);
        }
    }

    @Test
    void aCollectionPastTheLimitIsRefusedBeforeItIsCopied() {
        Schema schema = Schema.builder()
                .column("list", "list(string)?")
                .column("set", "set(string)?")
                .build();
        ColTable<Row> table = ColTable.builder(schema).build();
        String element = "x".repeat(1000);
        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(() -> table.insert(Row.of(Map.of("list", Collections.nCopies(Integer.MAX_VALUE, element)))))
                .returns(ErrorCode.LIMIT_EXCEEDED, ColqlException::code);
        table.insert(Row.of(Map.of("set", Collections.nCopies(10_000, element))));
        assertThat(table.query().first().orElseThrow().get("set")).isEqualTo(Set.of(element));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {"stok": 1}                                    | INVALID_COLUMN   | stok
                    {"stok": null}                                 | INVALID_COLUMN   | stok
                    {"price": {"amout": 1}}                        | INVALID_COLUMN   | price.amout
                    {"id": 9}                                      | INVALID_COLUMN   | id
                    {"stock": null}                                | NULL_VALUE       | stock
                    {"stock": 1.5}                                 | TYPE_MISMATCH    | stock
                    {"stock": 1e999999999}                         | OUT_OF_RANGE     | stock
                    {"brand": "\\ud800"}                            | TYPE_MISMATCH    | brand
                    {"size": "XL"}                                 | UNKNOWN_VALUE    | size
                    {"price": 3}                                   | TYPE_MISMATCH    | price
                    {"price": {"currency": "euro"}}                | TYPE_MISMATCH    | price.currency
                    {"price": {"amount": 1}, "price.amount": 2}    | INVALID_ARGUMENT | price.amount
                    {"at": 1767225600}                             | TYPE_MISMATCH    | at
                    {"at": "2026-01-01T00:00:00"}                  | TYPE_MISMATCH    | at
                    {"tags": [null]}                               | NULL_VALUE       | tags
                    {}                                             | INVALID_ARGUMENT |
                    [1]                                            | INVALID_ARGUMENT |
                    {"stock": 1} x                                 | INVALID_ARGUMENT |
                    """)
    void aBadBodyIsRefusedWithItsPlace(String body, ErrorCode code, String column) {
        assertThatExceptionOfType(BadRequestException.class)
                .isThrownBy(() -> items.parseJson(body))
                .returns(code, ColqlException::code)
                .returns(column, ColqlException::column);
    }
}
