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
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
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
    private static final String AMOUNT_INDEX = "#indexes tbody tr:last-child";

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
    void followsARebuild(@LocalServerPort int port, @Autowired ManualExecutor executor) throws IOException {
        Api api = new Api(port);
        String search = "/orders?minAmount=500&maxAmount=505";
        browser.awaitText(AMOUNT_INDEX, "sorted:amount Fresh");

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
    void showsMemorySlowQueriesAndAdvice() throws IOException {
        for (int i = 0; i < 50; i++) {
            assertThat(orders.where(col(Order::country).eq("Narnia")).count()).isZero();
        }

        browser.awaitText(".advice", "'country'", "@EqualityIndex");
        browser.awaitText("#slow-queries tbody tr:first-child", "count", "country eq ?", "Full scan");
        assertThat(browser.text("body")).doesNotContain("Narnia").contains("300,000");
        assertThat(browser.texts("#memory .name"))
                .hasSameElementsAs(orders.schema().names());
        assertThat(browser.text("#memory")).containsPattern("amount float64 [\\d.]+ MB");
        browser.assertFitsAPhone("console-phone");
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

        browser.tabTo("[data-table=talks]", Keys.ENTER);
        browser.awaitText("main", "talks", "This table has no index", "Source", "csv", "4 rows");

        browser.tabTo("#pause", Keys.ENTER);
        browser.awaitText("header", "Paused", "Resume");
        browser.tabTo("#pause", Keys.ENTER);
        browser.awaitText("#status", "Live");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void followsTheSystemsThemeUntilAnotherIsChosen() throws IOException {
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
    @ValueSource(strings = {"<img src=x onerror=\"document.title='run'\"> & 100% #1?", "__proto__", "注文 été"})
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
        assertThat(browser.text("#slow-queries code")).isEqualTo(name + " gt ?");
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsTheSummaryOfATableWhoseNameCannotBeInAPath(@Autowired ColTableFactory factory) {
        factory.create("</script>", Schema.builder().column("id", "int32").build())
                .createIndex("id");

        show("</script>");

        assertThat(browser.text("main")).contains("this is its summary", "equality:id");
        assertThat(browser.text("#status")).isEqualTo("Live");
    }
}
