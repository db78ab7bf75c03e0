package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.browser.FlakyProxy.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;

@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT, properties = "sample.orders=100000")
@DirtiesContext
class DashboardBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    @RegisterExtension
    static final Browser visitor = new Browser(true);

    private Api api;

    @BeforeEach
    void open(@LocalServerPort int port) {
        api = new Api(port);
        browser.open(api.url("/dashboard.html"));
        awaitFigures(browser);
    }

    @Test
    void quickPressesPlaceOrdersOnceAndEveryPageMoves() {
        visitor.open(api.url("/dashboard.html"));
        awaitFigures(visitor);
        long before = api.get("/orders").get("total").asLong();

        browser.clickRepeatedly("#rush", 3, 350);
        browser.awaitText("#outcomes", "You placed 1,000 orders");
        browser.awaitOn("#rush");
        assertThat(api.get("/orders").get("total").asLong()).isEqualTo(before + 1000);
        awaitFigures(visitor);

        browser.tabTo("#reprice", Keys.ENTER);
        browser.awaitText("#outcomes", "You repriced");
        List.of(browser, visitor).forEach(this::awaitFigures);
        browser.screenshot("dashboard");
        visitor.screenshot("dashboard-dark");
        browser.assertFitsAPhone("dashboard-phone", "#today", "#bars", "#top b", "#rush", "nav a:last-child");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theKeyboardReadsEachDayAndLeadsToAProduct() {
        JsonNode second = api.get("/dashboard").at("/days/1");
        browser.tabTo("#picker", Keys.HOME, Keys.ARROW_RIGHT);
        browser.awaitText("#picked", money(second) + " from");
        assertThat(browser.find("#picker").getDomAttribute("aria-valuetext")).isEqualTo(browser.text("#picked"));

        browser.tabTo("#top li:first-child a", Keys.SHIFT);
        api.send("POST", "/orders/rush").expect(200);
        awaitFigures(browser);
        assertThat(browser.text("#picked")).contains(money(second));

        String name = browser.text("#top a:focus");
        browser.tabTo("#top a:focus", Keys.ENTER);
        browser.awaitText("#rows tr:first-child", name);
        for (String page : List.of("./", "dashboard.html")) {
            browser.tabTo("nav [href='" + page + "']", Keys.ENTER);
            eventually(() -> assertThat(browser.texts("nav [aria-current][href='" + page + "']"))
                    .hasSize(1));
        }
    }

    @Test
    void followsAProductsNameAsText() {
        String path = "/products/"
                + api.get("/dashboard").at("/topProducts/9/productId").asText();
        String name = "<img src=x onerror=alert(1)> &q=1";

        api.send("PUT", path, "{'name': '" + name + "', 'price': 1}").expect(200);

        browser.awaitText("#top li:last-child a", name);
        assertThat(browser.find("#top li:last-child a").getDomAttribute("href")).doesNotContain("&", "<");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void greysItsFiguresDuringAnOutageAndKeepsAWarningAfterIt() throws IOException {
        try (FlakyProxy proxy = new FlakyProxy(api)) {
            browser.open(proxy.url("/dashboard.html"));
            browser.press("#rush");
            browser.awaitText("#outcomes", "You placed");

            proxy.fail(Fault.BAD_GATEWAY);
            browser.awaitText("#notice", "status 502", "The greyed figures are from", "keeps trying");
            assertThat(browser.texts(".of-views:not([data-stale])")).isEmpty();
            assertThat(browser.text("#outcomes")).isEmpty();
            browser.press("#rush");
            browser.awaitText("#outcomes", "may or may not have been made");
            browser.screenshot("dashboard-outage");
            api.send("POST", "/orders/rush").expect(200);

            proxy.mend();
            awaitFigures(browser);
            assertThat(browser.text("#outcomes")).contains("may or may not have been made");
        }
    }

    /** Waits until the page shows the service's present figures, as current, and bars in their proportion. */
    private void awaitFigures(Browser page) {
        JsonNode expected = api.get("/dashboard");
        double share = expected.at("/days/89/revenue").asDouble()
                / expected.at("/days/10/revenue").asDouble();
        eventually(() -> {
            assertThat(page.text("#revenue")).isEqualTo(money(expected));
            assertThat(page.text("#today")).isEqualTo(money(expected.at("/days/89")));
            assertThat(page.texts("#top a")).isEqualTo(expected.findValuesAsText("name"));
            assertThat(page.texts("#top b"))
                    .isEqualTo(expected.get("topProducts")
                            .valueStream()
                            .map(DashboardBrowserTest::money)
                            .toList());
            assertThat(barHeight(page, 89) / barHeight(page, 10)).isCloseTo(share, within(0.001));
            assertThat(page.texts("[data-stale], [aria-busy=true]")).isEmpty();
        });
    }

    private static double barHeight(Browser page, int day) {
        return ((Number) page.run("return parseFloat(bars.children[arguments[0]].style.height)", day)).doubleValue();
    }

    private static String money(JsonNode figures) {
        return String.format(Locale.US, "%,.2f", figures.get("revenue").asDouble());
    }
}
