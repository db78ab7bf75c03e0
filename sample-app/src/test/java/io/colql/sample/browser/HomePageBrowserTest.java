package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static io.colql.sample.browser.OrdersPage.DEFAULT_SEARCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.sample.Api;
import io.colql.sample.ManualRebuilds;
import io.colql.sample.orders.Order;
import io.colql.testing.ManualExecutor;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

/** The home page on the service's own million orders. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Import(ManualRebuilds.class)
@DirtiesContext
class HomePageBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    @RegisterExtension
    static final Browser visitor = new Browser(true);

    @Autowired
    private ManualExecutor executor;

    private Api api;
    private OrdersPage page;

    @BeforeEach
    void open(@LocalServerPort int port, @Autowired ColTable<Order> orders) {
        visitor.open("about:blank");
        browser.open("about:blank");
        executor.runAll();
        orders.rebuildIndexes();
        api = new Api(port);
        page = new OrdersPage(browser, api);
        browser.open(api.url("/"));
        browser.awaitText("#summary", "1,000,000 orders");
        page.awaitOrders(DEFAULT_SEARCH);
    }

    @Test
    void searchesAndPagesByKeyboard() {
        browser.tabTo("[name=country]", "de", Keys.ENTER);
        page.awaitOrders(DEFAULT_SEARCH + "&country=DE");
        assertThat(browser.text("#scan")).isEqualTo("Index");
        assertThat(browser.text("#plan")).contains("sorted:amount", "country eq ?");
        assertThat(browser.text("#time")).matches("[\\d.,]+ (µs|ms)");
        assertThat(browser.text("#round-trip")).matches("in the table, [\\d.,]+ (µs|ms|s) over HTTP");

        browser.tabTo("#next", Keys.ENTER);
        page.awaitOrders(DEFAULT_SEARCH + "&country=DE&offset=15");

        browser.tabTo("#previous", Keys.ENTER);
        page.awaitOrders(DEFAULT_SEARCH + "&country=DE");
        assertThat(browser.find("#previous").getDomAttribute("aria-disabled")).isEqualTo("true");
        assertThat(browser.hasFocus("#previous")).isTrue();

        browser.tabTo("#previous", Keys.ENTER);
        page.awaitOrders(DEFAULT_SEARCH + "&country=DE");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aPhoneShowsTheMainFigures() {
        browser.assertFitsAPhone("home-phone", "#total", "#next", "#rows td:last-child", "#time", "#state");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 350})
    void eachQuickPressTurnsAPage(int millisApart) {
        browser.clickRepeatedly("#next", 4, millisApart);
        page.awaitOrders(DEFAULT_SEARCH + "&offset=60");

        browser.clickRepeatedly("#previous", 6, millisApart);
        page.awaitOrders(DEFAULT_SEARCH);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 600})
    void quickPressesRepriceOnce(int millisApart) {
        int before = reprice();

        browser.clickRepeatedly("#reprice", 3, millisApart);

        browser.awaitText("#outcomes", "You repriced");
        browser.awaitOn("#reprice");
        assertThat(reprice()).isEqualTo((before + 2) % 10);
    }

    private int reprice() {
        return api.send("POST", "/orders/reprice").expect(200).get("lastDigit").asInt();
    }

    @Test
    void aNewOrderOfRowsAppliesAtOnce() {
        browser.find("[name=sort] [value='-amount']").click();

        page.awaitOrders("minAmount=500&maxAmount=505&sort=-amount");
    }

    @Test
    void aReloadOrGoingBackKeepsTheSearchAndShowsCurrentRows() {
        String search = "maxAmount=505&status=PAID&sort=amount&offset=15";
        browser.type("[name=minAmount]");
        browser.find("[name=status] [value=PAID]").click();
        page.awaitOrders("maxAmount=505&status=PAID&sort=amount");
        browser.find("#next").click();
        page.awaitOrders(search);

        browser.reload();
        page.awaitOrders(search);
        assertThat(browser.find("[name=minAmount]").getDomProperty("value")).isEmpty();
        assertThat(browser.find("[name=status]").getDomProperty("value")).isEqualTo("PAID");

        String firstInView = browser.texts("#rows td:first-child").get(0);
        browser.find("nav [href*=colqlui]").click();
        eventually(() ->
                assertThat(browser.run("return document.title")).asString().contains("console"));
        api.send("PATCH", "/orders/" + firstInView, "{'status': 'SHIPPED'}").expect(200);
        browser.back();
        page.awaitOrders(search);
        assertThat(browser.texts("#rows td:first-child")).doesNotContain(firstInView);
    }

    @Test
    void anAddressIsSearchedAsItIsWithNothingAddedOrSilentlyDropped() {
        for (String search : List.of("customerId=90649", "paid=false&country=de", "maxAmount=3")) {
            browser.open(api.url("/?" + search));
            page.awaitOrders(search + "&sort=amount");
        }

        browser.open(api.url("/?customerId=90649&sort=-id&colour=red&page=-3"));
        page.awaitOrders("customerId=90649&sort=-id");
        browser.awaitText("#outcomes", "no field for colour=red");

        browser.open(api.url("/?status=%3Cb%3E"));
        browser.awaitText("#notice", "Status must be one of");
        assertThat(browser.text("[name=status] :checked")).isEqualTo("<b>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            customerId | '#12'   | Customer must be a whole number of up to 18 digits, such as 1000.
            customerId | 1e3     | Customer must be a whole number
            customerId | 1 2     | Customer must be a whole number
            minAmount  | 1,250   | Amount from must be a number
            country    | Germany | Country must be two letters
            """)
    void saysInPlainWordsWhyASearchWasRefused(String field, String typed, String reason) {
        browser.type("[name=" + field + "]", typed, Keys.ENTER);
        browser.awaitText("#notice", reason);
        assertThat(browser.text("#notice")).doesNotContain("keeps trying");
        assertThat(browser.texts("#results[data-stale]")).hasSize(1);

        browser.type("[name=" + field + "]");
        browser.type("[name=minAmount]", "502,50", Keys.ENTER);
        page.awaitOrders("minAmount=502.50&maxAmount=505&sort=amount");
    }

    @Test
    void aScanReadsNoMoreRowsThanThereAre() {
        browser.open(api.url("/?minAmount=&maxAmount=&country=DE&sort=-placedAt"));

        page.awaitOrders("country=DE&sort=-placedAt");
        assertThat(browser.text("#scan")).isEqualTo("Full scan");
        assertThat(browser.text("#plan")).contains("Rows scanned 1,000,000");
    }

    @Test
    void showsTheIndexBeingRebuiltAfterARepricing() {
        browser.tabTo("#reprice", Keys.SPACE);
        browser.awaitText("#outcomes", "You repriced 100,000 orders");
        browser.awaitText("#steps", "A write left it dirty", "Rebuild queued");
        browser.awaitText("#state", "Queued");
        browser.awaitText("#scan", "Full scan");
        page.awaitOrders(DEFAULT_SEARCH);

        executor.runNext();
        browser.awaitText("#state", "Rebuilding");
        assertThat(browser.find("#progress").isDisplayed()).isTrue();

        executor.runAll();
        browser.awaitText("#steps", "Rebuilding in the background", "New index applied");
        browser.awaitText("#scan", "Index");
        browser.awaitText("#state", "Fresh");
        assertThat(browser.text("#plan")).contains("Earlier Full scan");
        assertThat(browser.hasFocus("#reprice")).isTrue();
        assertThat(browser.errors()).isEmpty();
        browser.screenshot("home");
    }

    @Test
    void twoVisitorsWhoRepriceAtOnceEndOnTheTrueState() {
        visitor.open(api.url("/"));
        new OrdersPage(visitor, api).awaitOrders(DEFAULT_SEARCH);

        browser.press("#reprice");
        visitor.press("#reprice");

        List.of(browser, visitor).forEach(each -> each.awaitText("#outcomes", "You repriced"));
        eventually(() -> {
            executor.runAll();
            assertThat(api.amountIndex().get("state").asText()).isEqualTo("FRESH");
        });
        for (Browser each : List.of(browser, visitor)) {
            new OrdersPage(each, api).awaitOrders(DEFAULT_SEARCH);
            each.awaitText("#state", "Fresh");
            each.awaitText("#scan", "Index");
        }
    }

    @Test
    void aVisitorWhoOnlyWatchesEndsOnTheTrueState() {
        String scan = "country=DE&sort=-placedAt";
        browser.open(api.url("/?minAmount=&maxAmount=&" + scan));
        page.awaitOrders(scan);
        page.awaitWatches(1); // That of the page before would ask for the index.
        browser.press("#reprice");
        eventually(() -> assertThat(browser.find("#unwanted").isDisplayed()).isTrue());
        assertThat(browser.text("#state")).isEqualTo("Dirty");

        // Another visitor's search needs the index.
        visitor.open(api.url("/"));
        browser.awaitText("#state", "Queued");
        executor.runAll();
        browser.awaitText("#state", "Fresh");
        assertThat(browser.find("#unwanted").isDisplayed()).isFalse();

        List<String> before = visitor.texts("#rows tr");
        browser.press("#reprice");
        visitor.awaitText("#state", "Queued");
        new OrdersPage(visitor, api).awaitOrders(DEFAULT_SEARCH);
        assertThat(visitor.texts("#rows tr")).isNotEqualTo(before);
        executor.runAll();
        visitor.awaitText("#state", "Fresh");
        visitor.awaitText("#scan", "Index");
    }
}
