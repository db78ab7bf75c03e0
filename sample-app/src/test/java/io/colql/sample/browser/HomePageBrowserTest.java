package io.colql.sample.browser;

import static io.colql.sample.browser.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.ManualRebuilds;
import io.colql.testing.ManualExecutor;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Import(ManualRebuilds.class)
@DirtiesContext
class HomePageBrowserTest {
    @RegisterExtension
    static final Browser browser = new Browser(false);

    private Api api;

    @BeforeEach
    void open(@LocalServerPort int port) {
        api = new Api(port);
        browser.open(api.url("/"));
        browser.awaitText("#summary", "1,000,000 orders");
    }

    @Test
    void searchesAndPagesByKeyboard() throws IOException {
        browser.tabTo("[name=country]", "de", Keys.ENTER);
        awaitOrders("country=DE&offset=0");
        assertThat(browser.text("#scan")).isEqualTo("Index");
        assertThat(browser.text("#plan")).contains("sorted:amount", "country eq ?");
        assertThat(browser.text("#time")).matches("[\\d.,]+ (µs|ms)");

        browser.tabTo("#next", Keys.ENTER);
        awaitOrders("country=DE&offset=15");

        browser.assertFitsAPhone("home-phone");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsTheIndexBeingRebuiltAfterARepricing(@Autowired ManualExecutor executor) throws IOException {
        browser.tabTo("#reprice", Keys.SPACE);
        browser.awaitText("#steps", "Repriced 100,000 orders", "Searched by full scan", "Rebuild queued");
        assertThat(browser.text("#state")).isEqualTo("Queued");
        assertThat(browser.text("#scan")).isEqualTo("Full scan");
        awaitOrders("offset=0");

        executor.runNext();
        browser.awaitText("#state", "Rebuilding");
        assertThat(browser.find("#progress").isDisplayed()).isTrue();

        executor.runAll();
        browser.awaitText("#steps", "Rebuilding in the background", "New index applied", "Searched from sorted:amount");
        assertThat(browser.text("#state")).isEqualTo("Fresh");
        assertThat(browser.text("#scan")).isEqualTo("Index");
        assertThat(browser.hasFocus("#reprice")).isTrue();
        assertThat(browser.errors()).isEmpty();
        browser.screenshot("home");
    }

    @Test
    void showsWhyASearchWasRefused() {
        browser.tabTo("[name=customerId]", "99999999999999999999", Keys.ENTER);

        browser.awaitText("#error", "customerId");
    }

    private void awaitOrders(String parameters) {
        JsonNode expected = api.get("/orders?minAmount=500&maxAmount=505&sort=amount&limit=15&" + parameters);
        eventually(() -> assertThat(browser.texts("#rows td:first-child"))
                .isNotEmpty()
                .isEqualTo(expected.findValuesAsText("id")));
        assertThat(browser.text("#total").replace(",", "")).isEqualTo(expected.get("total") + " orders");
    }
}
