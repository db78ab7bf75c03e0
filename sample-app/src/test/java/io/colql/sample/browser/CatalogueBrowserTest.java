package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.browser.FlakyProxy.Fault;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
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
    private static final String NEWEST = "sort=-updatedAt";
    private static final String FIRST_ROW = "#rows tr:first-child";

    @RegisterExtension
    static final Browser browser = new Browser(false);

    @RegisterExtension
    static final Browser visitor = new Browser(true);

    @Autowired
    private JdbcTemplate database;

    private Api api;

    @BeforeEach
    void open(@LocalServerPort int port) {
        api = new Api(port);
        browser.open(api.url("/catalogue.html"));
        awaitProducts(browser, NEWEST);
    }

    @Test
    void narrowsByTypingAndByTagsAndKeepsTheSearch() {
        browser.awaitText("#summary", "products in a table that follows a database by polling");
        browser.screenshot("catalogue");
        browser.tabTo("#search [name=name]", "desk L");
        awaitProducts(browser, NEWEST + "&name=desk+l");

        browser.tabTo("#tag-steel", Keys.SPACE);
        awaitProducts(browser, NEWEST + "&name=desk+l&tag=steel");
        assertThat(browser.hasFocus("#tag-steel")).isTrue();

        browser.tabTo("#next", Keys.ENTER);
        awaitProducts(browser, NEWEST + "&name=desk+l&tag=steel&offset=15");

        browser.reload();
        awaitProducts(browser, NEWEST + "&name=desk+l&tag=steel&offset=15");
        browser.assertFitsAPhone("catalogue-phone", "#total", "#next", "#rows td:last-child", "#state", "#add");

        browser.type("#search [name=name]", "rug");
        browser.awaitText("#results", "0 products", "No product matches.");
        browser.find("#tag-steel").click();
        awaitProducts(browser, NEWEST + "&name=rug");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void anEditAppearsInEveryBrowser() {
        String name = "<img src=x onerror=alert(1)> & co";
        visitor.open(api.url("/catalogue.html"));
        awaitProducts(visitor, NEWEST);
        String total = visitor.text("#total");

        browser.tabTo("#add", Keys.ENTER, name, Keys.TAB, "12.5", Keys.TAB, "7", Keys.TAB, "rare, gift", Keys.ENTER);
        visitor.awaitText(FIRST_ROW + ".changed", name, "gift, rare", "7 12.50");
        awaitProducts(visitor, NEWEST);
        visitor.screenshot("catalogue-dark");
        awaitEditorClosed();

        browser.tabTo(FIRST_ROW + " button", Keys.ENTER, Keys.TAB, "1234.5");
        browser.screenshot("catalogue-editor");
        browser.tabTo("#save", Keys.ENTER);
        visitor.awaitText(FIRST_ROW, name, "gift, rare", "7 1,234.50");
        browser.awaitText(FIRST_ROW, "1,234.50");
        awaitEditorClosed();
        eventually(() -> assertThat(browser.hasFocus(FIRST_ROW + " button")).isTrue());

        database.update("update products set stock = 4321 where name = ?", name);
        List.of(browser, visitor).forEach(each -> each.awaitText(FIRST_ROW, "4,321"));
        assertThat(browser.hasFocus(FIRST_ROW + " button")).isTrue();

        browser.find(FIRST_ROW + " button").click();
        browser.find("#delete").click();
        visitor.awaitText("#total", total);
        assertThat(visitor.text("main, #facets")).doesNotContain(name, "rare");
        visitor.awaitText("#deleted", "A scan also counts 1 deleted row");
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
            awaitProducts(browser, NEWEST);
            browser.find(FIRST_ROW + " button").click();
            browser.type("#product [name=tags]", "50%", Keys.ENTER);
            browser.awaitText("#editor-error", "Tags must each be up to 30 letters");

            proxy.fail(Fault.BAD_GATEWAY);
            browser.type("#product [name=tags]", "half price", Keys.ENTER);
            browser.awaitText("#editor-error", "status 502", "may or may not have been made");
            browser.awaitText("#notice", "status 502", "The greyed figures are from");

            proxy.mend();
            browser.find("#save").click();
            awaitEditorClosed();
            awaitProducts(browser, NEWEST);
            assertThat(browser.text(FIRST_ROW)).contains("half price");
        }
    }

    @Test
    void marksTheRowsWhileTheTableHasLostItsSource() {
        database.execute("alter table products rename to mislaid");
        try {
            browser.awaitText("#behind", "lost its source", "may be out of date");
            assertThat(browser.text("#state")).isEqualTo("Recovering");
            assertThat(browser.find("#results").getCssValue("filter")).isEqualTo("grayscale(1)");
            browser.screenshot("catalogue-behind");
        } finally {
            database.execute("alter table mislaid rename to products");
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
            assertThat(page.text("#total").replace(",", "")).isEqualTo(expected.get("total") + " products");
            assertThat(page.texts("#facets label")).containsExactlyInAnyOrderElementsOf(facets);
            assertThat(page.texts("[data-stale], [aria-busy=true]")).isEmpty();
        });
    }
}
