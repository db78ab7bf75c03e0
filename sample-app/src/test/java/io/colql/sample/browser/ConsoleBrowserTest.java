package io.colql.sample.browser;

import static io.colql.Columns.col;
import static io.colql.sample.browser.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.sample.Api;
import io.colql.sample.ManualRebuilds;
import io.colql.sample.orders.Order;
import io.colql.spring.ColTableFactory;
import io.colql.testing.ManualExecutor;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalManagementPort;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;

/** What the console shows. It runs on a port, a base path and paths of its own, so that all of those are tested too. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.orders=300000",
            "colql.diagnostics.slow-query-threshold=1ns",
            "colql.tables.talks.source.location=classpath:talks.csv",
            "management.server.address=127.0.0.1",
            "management.server.port=0",
            "management.endpoints.web.base-path=/ops",
            "management.endpoints.web.path-mapping.colql=tables",
            "management.endpoints.web.path-mapping.colqlui=pages/console"
        })
@Import(ManualRebuilds.class)
class ConsoleBrowserTest {
    private static final String AMOUNT_INDEX = "#indexes tr:has([title='sorted:amount'])";
    private static final String NEWEST_SLOW_QUERY = "#slow-queries tbody tr:first-child";

    private static final Schema ID = Schema.builder().column("id", "int32").build();

    @RegisterExtension
    static final Browser browser = new Browser(true);

    @Autowired
    private ColTable<Order> orders;

    private String page;

    @BeforeEach
    void open(@LocalManagementPort int port) {
        page = new Api(port).url("/ops/pages/console");
        show("orders");
    }

    private void show(String table) {
        browser.open(page + "#table=" + URLEncoder.encode(table, UTF_8));
        eventually(() -> assertThat(browser.text("main h2")).isEqualTo(table));
    }

    @Test
    void followsARebuild(@LocalServerPort int port, @Autowired ManualExecutor executor) {
        Api api = new Api(port);
        String search = "/orders?minAmount=500&maxAmount=505";
        browser.awaitText(AMOUNT_INDEX, "sorted:amount", "Fresh");

        api.send("POST", "/orders/reprice").expect(200);
        browser.awaitText(AMOUNT_INDEX, "Dirty Large write 300,000");

        api.get(search);
        browser.awaitText(AMOUNT_INDEX, "Queued");
        assertThat(browser.text("#scheduler")).contains("Sent to the executor 1");

        executor.runNext();
        executor.runNext();
        browser.awaitText(AMOUNT_INDEX, "Rebuilding");
        var index = orders.diagnostics().index("sorted:amount").orElseThrow();
        browser.awaitText(AMOUNT_INDEX, index.chunksDone() + "/" + index.chunksTotal());
        assertThat(browser.find("progress").getDomAttribute("max")).isEqualTo("" + index.chunksTotal());
        browser.screenshot("console-rebuilding");

        executor.runAll();
        api.get(search);
        browser.awaitText(AMOUNT_INDEX, "Fresh", "background");
        browser.awaitText("#reads .bars", "Index 1", "Patched index 0 0%", "Full scan");
        assertThat(browser.find(".lane[aria-label^=sorted]").getAccessibleName())
                .endsWith("Fresh, Dirty, Queued, Rebuilding, Fresh");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsMemorySlowQueriesAndAdvice() {
        for (int i = 0; i < 50; i++) {
            assertThat(orders.where(col(Order::country).eq("Narnia")).count()).isZero();
        }

        browser.awaitText(".advice", "'country'", "@EqualityIndex");
        browser.awaitText(NEWEST_SLOW_QUERY, "count", "country eq ?", "No index for the condition", "Full scan");
        assertThat(browser.text("body")).doesNotContain("Narnia").contains("300,000");
        assertThat(browser.texts("#memory .name"))
                .hasSameElementsAs(orders.schema().names());
        assertThat(browser.text("#memory")).containsPattern("amount float64 [\\d.]+ MB");
    }

    @Test
    void namesTheSortOrGroupingOfASlowQueryAndItsAge() {
        orders.query().orderBy(col(Order::quantity).desc()).limit(10).list();
        browser.awaitText(NEWEST_SLOW_QUERY, "list", "Sorted by quantity desc");
        assertThat(browser.text(NEWEST_SLOW_QUERY)).doesNotContain("No condition", "No predicates");
        eventually(() -> assertThat(browser.text(NEWEST_SLOW_QUERY + " time"))
                .matches("\\d+ s ago \\d+ \\w+ \\d{4}, [\\d:]{8}"));

        orders.query().groupBy(col(Order::country), col(Order::quantity)).list();
        browser.awaitText(NEWEST_SLOW_QUERY, "groupBy", "Grouped by country, quantity");
    }

    @Test
    void aPageWithItsTotalScansTheRowsOnce() {
        orders.where(col(Order::quantity).gte(2))
                .orderBy(col(Order::country).desc(), col(Order::quantity).desc())
                .limit(20)
                .page();

        browser.awaitText(NEWEST_SLOW_QUERY, "page", "Sorted by country desc");
        assertThat(browser.text(NEWEST_SLOW_QUERY + " [data-title='Rows scanned']"))
                .isEqualTo("300,000");
    }

    @Test
    void saysWhatEachKindOfIndexServes(@Autowired ColTableFactory factory) {
        ColTable<Row> offers = factory.create(
                "offers",
                Schema.builder()
                        .column("shop", "int32")
                        .column("name", "string")
                        .column("tags", "set(string)")
                        .column("a+b", "int32")
                        .build());
        offers.createUniqueIndex("shop+name");
        offers.createSortedIndex("lower(name)");
        offers.createIndex("tags");
        offers.createIndex("a+b");

        show("offers");

        assertThat(browser.texts("#indexes [data-title=Index]"))
                .containsExactly(
                        "unique:shop+name Unique keys, over 2 columns",
                        "sorted:lower(name) Ranges and order, in any case",
                        "equality:tags Elements",
                        "equality:a+b Equal values");
    }

    @Test
    void aDaysTimelineOfAYoungTableHasAllItsEventsAtTheEnd(@Autowired ColTableFactory factory) {
        ColTable<Row> young = factory.create("young", ID);
        young.createSortedIndex("id");
        for (int id = 0; id < 20; id++) {
            young.insert(Row.of(Map.of("id", id)));
            young.rebuildIndexes();
        }
        show("young");

        browser.find("[data-window='86400000']").click();

        assertThat(browser.texts(".lane i")).hasSizeGreaterThanOrEqualTo(10);
        Number pixelsCovered = (Number) browser.run("""
                const lane = document.querySelector('.lane');
                const starts = [...lane.children].map(span => span.getBoundingClientRect().left);
                return lane.getBoundingClientRect().right - Math.min(...starts);""");
        assertThat(pixelsCovered.doubleValue()).isBetween(1.0, 4.0);
        assertThat(browser.texts(".axis span")).doesNotHaveDuplicates();
    }

    @Test
    void saysThatThereIsNoSuchTableUntilThereIs(@Autowired ColTableFactory factory) {
        browser.run("location.hash = 'table=gone'");

        browser.awaitText("main", "No such table", "gone");
        assertThat(browser.texts(".tiles, [aria-current=true]")).isEmpty();
        assertThat(browser.errors()).isEmpty();

        factory.create("gone", ID);
        browser.awaitText("main", "gone", "Rows");
    }

    @Test
    void opensWithATrailingSlash() {
        browser.open(page + "/#table=talks");

        browser.awaitText("body", "Live", "talks", "Memory by column");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aPhoneShowsTheMainFiguresAtOnceAndNothingOffTheEdge() {
        orders.query().groupBy(col(Order::country), col(Order::quantity)).list();
        browser.awaitText(NEWEST_SLOW_QUERY, "Grouped by");
        browser.find("[data-events]").click();

        browser.assertFitsAPhone("console-phone");
        browser.onAPhone(() -> {
            assertThat(browser.run("""
                    return [...document.querySelectorAll('main *')]
                        .filter(part => part.getBoundingClientRect().right > innerWidth)
                        .map(part => part.innerText)""")).isEqualTo(List.of());
            Rectangle figures = browser.find(".tiles").getRect();
            assertThat(figures.getY() + figures.getHeight()).isLessThan(600);
            browser.find("#slow-queries").click();
            browser.screenshot("console-phone-end");
        });
    }

    @Test
    void keepsTheFocusAsTablesAndPanelsComeAndGo(@Autowired ColTableFactory factory) {
        ColTable<Row> changing = factory.create("changing", ID);
        show("changing");

        browser.tabTo("nav [data-key=talks] a", Keys.SHIFT);
        factory.create("aardvarks", ID);
        browser.awaitText("nav", "aardvarks");
        assertThat(browser.hasFocus("nav [data-key=talks] a")).isTrue();

        browser.tabTo("#memory .scroll", Keys.SHIFT);
        changing.createIndex("id");
        browser.awaitText("#timeline", "equality:id");
        assertThat(browser.hasFocus("#memory .scroll")).isTrue();

        browser.find("[data-events]").click();
        changing.dropIndex("id");
        browser.awaitText("#indexes", "no index");
        assertThat(browser.hasFocus("main")).isTrue();
    }

    @Test
    void worksByKeyboardAndKeepsTheFocusAsItRedraws() {
        browser.tabTo("[data-events]", Keys.ENTER);
        browser.awaitText("#timeline table", "sorted:amount", "Applied");

        browser.tabTo("[data-window='600000']", Keys.SPACE);
        browser.awaitText("[aria-pressed=true]", "10 min");
        String axis = browser.text(".axis");
        eventually(() -> assertThat(browser.text(".axis")).isNotEqualTo(axis));
        assertThat(browser.hasFocus("[data-window='600000']")).isTrue();

        browser.tabTo("nav [data-key=talks] a", Keys.ENTER);
        browser.awaitText("main", "talks", "Source", "csv", "4 rows", "This table has no index");

        browser.tabTo("#pause", Keys.ENTER);
        browser.awaitText("header", "Paused", "Resume");
        browser.awaitText("#age", "These figures are from", " s ago");
        browser.tabTo("#pause", Keys.ENTER);
        browser.awaitText("#status", "Live");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void followsTheSystemsThemeUntilAnotherIsChosen() {
        String dark = browser.find("body").getCssValue("background-color");
        assertThat(browser.text("#theme")).isEqualTo("Light theme");
        browser.screenshot("console-dark");

        browser.tabTo("#theme", Keys.ENTER);
        show("orders");

        assertThat(browser.text("#theme")).isEqualTo("Dark theme");
        assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(dark);
        browser.screenshot("console-light");
        browser.run("localStorage.clear()");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<img src=x onerror=\"document.title='run'\"> & 100% #1?",
                "__proto__",
                "注文 été",
                "</script>",
                "..",
                "a;b"
            })
    void showsNamesAsText(String name, @Autowired ColTableFactory factory) {
        ColTable<Row> table =
                factory.create(name, Schema.builder().column(name, "int32").build());
        table.createSortedIndex(name);
        table.insert(Row.of(Map.of(name, 1)));
        assertThat(table.where(col(name).gt(0)).count()).isOne();

        show(name);

        assertThat(browser.texts("nav .name")).contains(name);
        assertThat(browser.texts("#memory .name")).containsExactly(name);
        assertThat(browser.texts("#indexes .name")).containsExactly("sorted:" + name);
        assertThat(browser.text("#slow-queries [data-title=Query] code")).isEqualTo(name + " gt ?");
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.errors()).isEmpty();
    }
}
