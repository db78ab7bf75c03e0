package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.browser.FlakyProxy.Fault;
import io.colql.spring.ColTables;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;

@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT, properties = "sample.orders=0")
@DirtiesContext
class CatalogueBrowserTest {
    private static final String BEST = "sort=rank,-updatedAt";
    private static final String FIRST_ROW = "#rows tr:first-child";

    @RegisterExtension
    static final Browser browser = new Browser(false);

    @RegisterExtension
    static final Browser visitor = new Browser(true);

    @Autowired
    private JdbcTemplate database;

    @Autowired
    private ColTables tables;

    private Api api;

    @BeforeEach
    void open(@LocalServerPort int port) {
        api = new Api(port);
        browser.open(api.url("/catalogue.html"));
        awaitProducts(browser, BEST);
    }

    @Test
    void narrowsByTypingAndByTagsAndKeepsTheSearch() {
        browser.awaitText("#summary", "products and their stock, in two tables that follow a database by polling");
        browser.screenshot("catalogue");
        browser.tabTo("#search [name=q]", "desk L");
        awaitProducts(browser, BEST + "&q=desk+l");

        browser.tabTo("#tag-steel", Keys.SPACE);
        awaitProducts(browser, BEST + "&q=desk+l&tag=steel");
        assertThat(browser.hasFocus("#tag-steel")).isTrue();

        browser.tabTo("#next", Keys.ENTER);
        awaitProducts(browser, BEST + "&q=desk+l&tag=steel&offset=15");

        browser.reload();
        awaitProducts(browser, BEST + "&q=desk+l&tag=steel&offset=15");
        browser.assertFitsAPhone("catalogue-phone", "#total", "#next", "#rows td:last-child", "#state", "#add");

        browser.type("#search [name=q]", "rug");
        browser.awaitText("#results", "0 products", "No product matches.");
        browser.find("#tag-steel").click();
        awaitProducts(browser, BEST + "&q=rug");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void findsWordsAnywhereHoweverTheyAreTyped() {
        Stream.of("Red kettle", "Crème brûlée dish", "Chef’s knife", "Zinc bucket")
                .forEach(this::add);

        Map.of(
                        "kettle", "Red kettle",
                        "KETTLE red", "Red kettle",
                        "creme", "Crème brûlée dish",
                        "chef's", "Chef’s knife",
                        "zinc bucket ", "Zinc bucket",
                        "  bucket, (zinc", "Zinc bucket")
                .forEach((typed, found) -> {
                    browser.type("#search [name=q]", typed);
                    awaitProducts(browser, BEST + "&q=" + URLEncoder.encode(typed, UTF_8));
                    assertThat(browser.text(FIRST_ROW + " button")).isEqualTo(found);
                });

        browser.type("#search [name=q]", "buckte");
        browser.awaitText("#results", "These are close", "Zinc bucket");
    }

    @Test
    void ordersByTheAlphabetAndHasOneFacetForATagHoweverItIsWritten() {
        Stream.of("Zest mould", "Éclair mould", "egg mould 10", "Egg mould 9", "Dome mould")
                .forEach(this::add);
        database.update("update products set tags = array[' KITCHEN '] where name = 'Zest mould'");
        browser.open(api.url("/catalogue.html?q=mould&sort=name"));
        browser.awaitText("#rows button", "Dome mould | Éclair mould | Egg mould 9 | egg mould 10 | Zest mould");

        browser.find(FIRST_ROW + " button").click();
        browser.type("#product [name=tags]", "Kitchen, Zinc, Éco, e\u0301co", Keys.ENTER);
        browser.awaitText("#facets", "éco 1 kitchen 2 zinc 1");
        browser.awaitText(FIRST_ROW, "éco, kitchen, zinc");

        browser.open(api.url("/catalogue.html?q=mould&tag=Kitchen"));
        awaitProducts(browser, BEST + "&q=mould&tag=kitchen");
        assertThat(browser.text("#facets label:has(:checked)")).isEqualTo("kitchen 2");
    }

    @Test
    void narrowsToWhatAStoreHasAndTurnsAPageForEachQuickPress() {
        browser.find("[name=store] [value=OSLO]").click();
        browser.clickRepeatedly("#next", 4, 350);

        awaitProducts(browser, BEST + "&store=OSLO&offset=60");
        assertThat(browser.texts("#rows td:nth-child(5)")).hasSize(15).doesNotContain("–");
    }

    @Test
    void twoVisitorsWhoEditOneProductUndoNothingOfEachOther() {
        add("Shared stool");
        List.of(browser, visitor).forEach(each -> openEditor(each, "Shared stool"));
        save(browser, "stock[LISBON]", "41");
        save(visitor, "price", "8.25");
        browser.awaitText(FIRST_ROW, "41 8.25");

        List.of(browser, visitor).forEach(each -> openEditor(each, "Shared stool"));
        save(browser, "price", "9");
        visitor.type("#product [name=price]", "10", Keys.ENTER);
        visitor.awaitText("#editor-error", "Price was changed to 9.00 by someone else", "Save again");
        visitor.screenshot("catalogue-conflict");
        browser.awaitText(FIRST_ROW, "41 9.00");

        visitor.press("#save");
        browser.awaitText(FIRST_ROW, "41 10.00");
    }

    @Test
    void aPressCountsThoughAnUpdateArrivesDuringIt() {
        visitor.open(api.url("/catalogue.html"));
        String name = browser.text(FIRST_ROW + " button");
        WebElement button = browser.find(FIRST_ROW + " button");

        // Each update would move what is being pressed.
        browser.whilePressing(FIRST_ROW + " button", () -> addAndAwaitElsewhere("Newer one", "aaa"));
        assertThat(browser.find("#product [name=name]").getDomProperty("value")).isEqualTo(name);
        browser.press("#cancel");
        awaitProducts(browser, BEST);
        assertThat(button.getText()).as("the same element, a row further down").isEqualTo(name);

        browser.whilePressing("#tag-steel", () -> addAndAwaitElsewhere("Newer two", "a rather long tag"));
        awaitProducts(browser, BEST + "&tag=steel");
    }

    private void addAndAwaitElsewhere(String name, String tag) {
        add(name, tag);
        visitor.awaitText(FIRST_ROW, name);
    }

    @Test
    void saysWhatCameOfEachWriteAndAsksBeforeDeleting() {
        browser.tabTo("#add", Keys.ENTER, "Only one", Keys.TAB, "1");
        browser.clickRepeatedly("#save", 3, 350);
        browser.awaitText("#outcomes", "Added “Only one”.");
        awaitEditorClosed();
        tables.catchUp().join();
        assertThat(api.get("/products?q=only+one").get("total").asInt()).isOne();

        openEditor(browser, "Only one");
        database.update("insert into products (name, price, tags) values ('Unfit', 1, array[null])");
        try {
            save(browser, "price", "2");
            browser.awaitText("#outcomes", "Saved “Only one”. The list will show that once the table has caught up.");
            browser.screenshot("catalogue-accepted");
        } finally {
            database.update("delete from products where name = 'Unfit'");
            tables.refresh("products").join();
        }
        browser.awaitText(FIRST_ROW, "2.00");

        openEditor(browser, "Only one");
        browser.clickRepeatedly("#delete", 3, 0);
        browser.awaitText("#question", "cannot be undone");
        browser.assertFitsAPhone("catalogue-delete-phone", "#keep", "[data-store=OSLO]");
        assertThat(browser.hasFocus("#keep")).isTrue();
        browser.press("#keep");
        assertThat(api.get("/products?q=only+one").get("total").asInt()).isOne();

        browser.press("#delete");
        browser.press("#really-delete");
        browser.awaitText("#outcomes", "Deleted “Only one”.");
        browser.awaitText("#total", "0 products");
    }

    @Test
    void readsANumberAsItWasMeantOrRefusesIt() {
        add("Priced pot");
        openEditor(browser, "Priced pot");
        for (String unclear : List.of("1,250", "1.250", "1 250", "1.250,00", " ")) {
            browser.type("#product [name=price]", unclear);
            browser.press("#save");
            browser.awaitText("#editor-error", "Price must");
        }
        browser.type("#product [name=price]", "12,50");
        for (String unclear : List.of("1,000", "1.000", "0x10")) {
            browser.type("[data-store=OSLO]", unclear);
            browser.press("#save");
            browser.awaitText("#editor-error", "Stock in Oslo must be a whole number");
        }

        save(browser, "stock[OSLO]", "3");
        browser.awaitText(FIRST_ROW, "3 3 12.50");
    }

    /** A loaded machine may answer 202, so this waits for the table itself. */
    private void add(String name, String... tags) {
        String json = "{'name': '%s', 'price': 1, 'tags': %s}"
                .formatted(name, Stream.of(tags).map(tag -> "'" + tag + "'").toList());
        assertThat(api.send("POST", "/products", json).status()).isIn(201, 202);
        tables.catchUp().join();
    }

    private void openEditor(Browser page, String name) {
        page.open(api.url("/catalogue.html?q=" + URLEncoder.encode(name, UTF_8)));
        page.awaitText(FIRST_ROW, name);
        page.find(FIRST_ROW + " button").click();
    }

    private static void save(Browser page, String field, String value) {
        page.type("#product [name='" + field + "']", value);
        page.press("#save");
        page.awaitText("#outcomes", "Saved");
    }

    @Test
    void anEditAppearsInEveryBrowser() {
        String name = "<img src=x onerror=alert(1)> & co";
        visitor.open(api.url("/catalogue.html"));
        awaitProducts(visitor, BEST);
        String total = visitor.text("#total");

        browser.tabTo(
                "#add",
                Keys.ENTER,
                name,
                Keys.TAB,
                "12.5",
                Keys.TAB,
                "7",
                Keys.TAB,
                Keys.TAB,
                Keys.TAB,
                "rare, gift",
                Keys.ENTER);
        visitor.awaitText(FIRST_ROW, name, "gift, rare", "7 – – 7 12.50");
        awaitProducts(visitor, BEST);
        visitor.screenshot("catalogue-dark");
        awaitEditorClosed();

        browser.tabTo(FIRST_ROW + " button", Keys.ENTER, Keys.TAB, "1234.5");
        browser.screenshot("catalogue-editor");
        browser.tabTo("#save", Keys.ENTER);
        visitor.awaitText(FIRST_ROW, name, "gift, rare", "7 1,234.50");
        browser.awaitText(FIRST_ROW, "1,234.50");
        awaitEditorClosed();
        eventually(() -> assertThat(browser.hasFocus(FIRST_ROW + " button")).isTrue());

        database.update(
                "update inventory set units = 4321 where store = 'OSLO' and product_id = (select id from products where name = ?)",
                name);
        List.of(browser, visitor).forEach(each -> each.awaitText(FIRST_ROW, "7 – 4,321 4,328"));
        assertThat(browser.hasFocus(FIRST_ROW + " button")).isTrue();

        browser.find(FIRST_ROW + " button").click();
        browser.press("#delete");
        browser.press("#really-delete");
        visitor.awaitText("#total", total);
        assertThat(visitor.text("main, #facets")).doesNotContain(name, "rare");
        visitor.awaitText("#deleted", "A scan also counts", "deleted row");
        assertThat(visitor.text("#round-trip")).isEqualTo("in the table");
        assertThat(browser.errors()).isEmpty();
        assertThat(visitor.errors()).isEmpty();
    }

    @Test
    void morePagesInViewThanABrowserHasConnectionsAllStayCurrent() {
        // Frames share the connections as windows do, and are all in view.
        int frames = 7;
        browser.run("""
                for (let i = 0; i < arguments[0]; i++) {
                  document.body.append(Object.assign(document.createElement('iframe'), {src: 'catalogue.html'}));
                }""", frames);
        awaitInEveryFrame(frames, "#rows");

        browser.tabTo("#add", Keys.ENTER, "Seen by all", Keys.TAB, "1", Keys.ENTER);

        awaitEditorClosed();
        awaitInEveryFrame(frames, "[aria-label='Edit Seen by all']");
    }

    private static void awaitInEveryFrame(long frames, String selector) {
        eventually(() -> assertThat(browser.run("""
                return [...document.querySelectorAll('iframe')].map(frame => frame.contentDocument)
                    .filter(page => page.querySelector(arguments[0])?.textContent && !page.querySelector('[data-stale]'))
                    .length""", selector)).isEqualTo(frames));
    }

    @Test
    void anEditThatFailsKeepsItsValuesAndSaysWhy() throws IOException {
        try (FlakyProxy proxy = new FlakyProxy(api)) {
            browser.open(proxy.url("/catalogue.html"));
            awaitProducts(browser, BEST);
            browser.find(FIRST_ROW + " button").click();
            browser.type("#product [name=tags]", "50%", Keys.ENTER);
            browser.awaitText("#editor-error", "Tags must each be up to 30 letters");

            proxy.fail(Fault.BAD_GATEWAY);
            browser.type("#product [name=tags]", "half price", Keys.ENTER);
            browser.awaitText("#editor-error", "status 502", "may or may not have been made");
            browser.awaitText("#notice", "status 502", "The greyed figures are from");

            proxy.mend();
            browser.press("#save");
            awaitEditorClosed();
            awaitProducts(browser, BEST);
            assertThat(browser.text(FIRST_ROW)).contains("half price");
        }
    }

    @Test
    void aWarningThatAWriteMayHaveBeenMadeOutlastsTheEditor() throws IOException {
        try (FlakyProxy proxy = new FlakyProxy(api)) {
            browser.open(proxy.url("/catalogue.html"));
            awaitProducts(browser, BEST);

            proxy.fail(Fault.BAD_GATEWAY);
            browser.tabTo("#add", Keys.ENTER, "Doubtful dish", Keys.TAB, "1", Keys.ENTER);
            browser.awaitText("#editor-error", "may or may not have been made");
            browser.press("#cancel");
            proxy.mend();

            awaitProducts(browser, BEST);
            assertThat(browser.text("#outcomes")).contains("Doubtful dish", "may or may not have been made");
        }
    }

    @Test
    void theEditorTakesNoTypingThatASaveUnderWayWouldLose() {
        add("Slow sieve");
        openEditor(browser, "Slow sieve");
        browser.run("""
                const send = fetch;
                const held = new Promise(resolve => window.letThrough = resolve);
                window.fetch = (path, options) => options.method ? held.then(() => send(path, options)) : send(path, options);""");

        browser.type("#product [name=price]", "2", Keys.ENTER);
        browser.tabTo("#product [name=price]", "5");

        assertThat(browser.find("#product [name=price]").getDomProperty("value"))
                .isEqualTo("2");
        browser.run("letThrough()");
        browser.awaitText(FIRST_ROW, "2.00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"products", "inventory"})
    void marksTheRowsWhileATableHasLostItsSource(String table) {
        database.execute("alter table " + table + " rename to mislaid");
        try {
            browser.awaitText("#behind", "lost its source", "may be out of date");
            assertThat(browser.text("#state")).isEqualTo("Recovering");
            assertThat(browser.find("#results").getCssValue("filter")).isEqualTo("grayscale(1)");
            browser.screenshot("catalogue-behind");
        } finally {
            database.execute("alter table mislaid rename to " + table);
        }

        browser.awaitText("#state", "Live");
        assertThat(browser.text("#behind")).isEmpty();
    }

    private static void awaitEditorClosed() {
        eventually(() -> assertThat(browser.find("#editor").isDisplayed()).isFalse());
    }

    private void awaitProducts(Browser page, String search) {
        JsonNode expected = api.get("/products?limit=15&" + search);
        List<String> facets = expected.get("facets")
                .valueStream()
                .map(facet -> facet.get("tag").asText() + " " + facet.get("count"))
                .toList();
        eventually(() -> {
            assertThat(page.texts("#rows button")).isNotEmpty().isEqualTo(expected.findValuesAsText("name"));
            assertThat(page.text("#total").replace(",", "")).startsWith(expected.get("total") + " product");
            assertThat(page.texts("#facets label")).containsExactlyInAnyOrderElementsOf(facets);
            assertThat(page.texts("[data-stale], [aria-busy=true]")).isEmpty();
        });
    }
}
