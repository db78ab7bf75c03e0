package io.colql.sample.browser;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.sample.Api;
import io.colql.sample.SampleApplication;
import io.colql.sample.browser.FlakyProxy.Fault;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The home page while the service, or a proxy before it, fails. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
class HomeOutageBrowserTest {
    private static final String SEARCH = "minAmount=100&maxAmount=505&sort=amount";

    @RegisterExtension
    static final Browser browser = new Browser(false);

    private static ConfigurableApplicationContext service;
    private static Api api = new Api(0);

    private FlakyProxy proxy;
    private OrdersPage page;

    /** Starts the service on a free port, and after that on the same one. */
    @BeforeAll
    static void start() {
        service = SpringApplication.run(
                SampleApplication.class, "--server.port=" + api.port(), "--sample.orders=1000", "--sample.products=0");
        api = new Api(service.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void openThroughTheProxy() throws IOException {
        proxy = new FlakyProxy(api);
        page = new OrdersPage(browser, api);
        browser.open(proxy.url("/?" + SEARCH));
        page.awaitOrders(SEARCH);
    }

    @AfterEach
    void stopTheProxy() {
        proxy.close();
    }

    @Test
    void marksItsFiguresWhileTheServiceIsStoppedAndRecovers() {
        browser.open(api.url("/?" + SEARCH));
        api.send("DELETE", "/orders/" + Api.ids(api.get("/orders?" + SEARCH)).get(0))
                .expect(204);
        page.awaitOrders(SEARCH);
        String firstBefore = browser.texts("#rows tr").get(0);

        long start = System.nanoTime();
        stop();
        // A graceful shutdown would wait 30 seconds for the page's stream.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(15));
        page.awaitOutage("The service cannot be reached.");
        browser.find("#reprice").click();
        browser.awaitText("#outcomes", "cannot be reached", "may or may not have been made");
        browser.screenshot("home-outage");

        start();
        page.awaitOrders(SEARCH);
        assertThat(browser.texts("#rows tr").get(0)).isNotEqualTo(firstBefore);
        assertThat(browser.text("#outcomes")).contains("may or may not have been made");
        browser.tabTo("#outcomes button", Keys.ENTER);
        assertThat(browser.text("#outcomes")).isEmpty();
    }

    @Test
    void newsOfARepricingGoesWhenTheServiceRestartsBehindAHiddenTab() {
        browser.press("#reprice");
        browser.awaitText("#outcomes", "You repriced");

        browser.inAnotherTab(() -> {
            stop();
            start();
        });

        page.awaitOrders(SEARCH);
        assertThat(browser.text("#outcomes")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HANG         | The service does not answer in time.
            BAD_GATEWAY  | The service is not available (status 502).
            SIGN_IN_PAGE | The answer is not one that this page can read.
            """)
    void explainsAFaultAndRecovers(Fault fault, String reason) {
        proxy.fail(fault);
        page.awaitOutage(reason);
        api.send("POST", "/orders/reprice").expect(200);

        proxy.mend();
        page.awaitOrders(SEARCH);
    }

    @Test
    void nextTwiceDuringAnOutageTurnsOnePage() {
        proxy.fail(Fault.BAD_GATEWAY);
        page.awaitOutage("502");
        browser.tabTo("#next", "  ");
        assertThat(browser.text("#window")).isEqualTo("1 to 15");

        proxy.mend();
        page.awaitOrders(SEARCH + "&offset=15");
        assertThat(browser.text("#window")).isEqualTo("16 to 30");
    }

    @Test
    void aResultThatShrinksUnderTheLastPageMovesToTheNewLastPage() {
        for (int id = 5001; id <= 5031; id++) {
            String order = "{'id': %d, 'customerId': 1, 'amount': 500, 'quantity': 1, 'country': 'ZZ'}";
            api.send("POST", "/orders", order.formatted(id)).expect(201);
        }
        browser.open(proxy.url("/?minAmount=&maxAmount=&country=ZZ&page=99"));
        browser.awaitText("#window", "31 to 31");

        api.send("DELETE", "/orders/5031").expect(204);

        page.awaitOrders("country=ZZ&sort=amount&offset=15");
        assertThat(browser.text("#window")).isEqualTo("16 to 30");
    }

    @Test
    void aPageThatIsHiddenOrClosedEndsItsWatch() {
        browser.open(api.url("/?" + SEARCH));
        page.awaitOrders(SEARCH);
        page.awaitWatches(1);

        browser.inAnotherTab(() -> {
            page.awaitWatches(0);
            api.send(
                            "DELETE",
                            "/orders/" + Api.ids(api.get("/orders?" + SEARCH)).get(0))
                    .expect(204);
        });
        page.awaitOrders(SEARCH);
        page.awaitWatches(1);

        browser.open("about:blank");
        page.awaitWatches(0);
    }

    @Test
    void showsEveryDigitOfALargeId() {
        String order = "{'id': 9007199254740993, 'customerId': 1, 'amount': 1, 'quantity': 1, 'country': 'YY'}";
        api.send("POST", "/orders", order).expect(201);
        try {
            browser.open(api.url("/?country=YY"));
            browser.awaitText("#rows td:first-child", "9007199254740993");
        } finally {
            api.send("DELETE", "/orders/9007199254740993").expect(204);
        }
    }
}
