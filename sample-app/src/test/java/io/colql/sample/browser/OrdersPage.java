package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;

/** Compares the home page with what the service says. */
record OrdersPage(Browser browser, Api api) {
    static final String DEFAULT_SEARCH = "minAmount=500&maxAmount=505&sort=amount";

    /** Waits until the page shows the present rows and total of this search, as current. */
    void awaitOrders(String search) {
        JsonNode expected = api.get("/orders?limit=15&" + search);
        eventually(() -> {
            assertThat(browser.texts("#rows td:first-child")).isNotEmpty().isEqualTo(expected.findValuesAsText("id"));
            assertThat(browser.text("#total").replace(",", "")).isEqualTo(expected.get("total") + " orders");
            assertThat(browser.texts("[data-stale], [aria-busy=true]")).isEmpty();
            assertThat(browser.text("#notice")).isEmpty();
        });
    }

    /** Waits until the page gives this reason for an outage, and has marked all of its figures as old. */
    void awaitOutage(String reason) {
        browser.awaitText("#notice", reason, "The greyed figures are from", "keeps trying");
        eventually(
                () -> assertThat(browser.texts("main .card:not([data-stale])")).isEmpty());
        assertThat(browser.find("#results").getCssValue("filter")).isEqualTo("grayscale(1)");
        assertThat(browser.run("return getComputedStyle(arguments[0], '::before').content", browser.find("#state")))
                .isEqualTo("\"Last seen: \"");
    }

    void awaitWatches(int count) {
        eventually(() -> assertThat(api.get("/actuator/metrics/sample.watches")
                        .at("/measurements/0/value")
                        .asInt())
                .isEqualTo(count));
    }
}
