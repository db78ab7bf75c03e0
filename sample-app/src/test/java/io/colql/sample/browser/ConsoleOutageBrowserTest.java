package io.colql.sample.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.colql.sample.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.client.TestRestTemplate;

/** The console behind a proxy that adds a prefix to its paths, and that each test makes fail in some way. */
@EnabledIfSystemProperty(named = "colql.browser", matches = "true")
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.orders=1234",
            "colql.diagnostics.slow-query-threshold=1ns",
            "colql.tables.talks.source.location=classpath:talks.csv"
        })
class ConsoleOutageBrowserTest {
    private static final String PREFIX = "/shop";
    private static final Pattern OVERVIEWS_TIME = Pattern.compile("(?<=^\\{\"time\":\")[^\"]+");

    @RegisterExtension
    static final Browser browser = new Browser(false);

    private record Reply(int status, String body) {}

    @Autowired
    private TestRestTemplate service;

    private HttpServer proxy;
    private volatile Reply fault;
    private volatile boolean hangs;
    private volatile Duration clockAhead = Duration.ZERO;

    @BeforeEach
    void openThroughTheProxy() throws IOException {
        startTheProxy(0);
        browser.open(new Api(proxy.getAddress().getPort()).url(PREFIX + "/actuator/colqlui#table=orders"));
        browser.awaitText("body", "Live", "1,234");
    }

    private void startTheProxy(int port) throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        proxy.createContext(PREFIX, this::forward);
        proxy.start();
    }

    private void forward(HttpExchange exchange) throws IOException {
        if (hangs) {
            return; // The exchange stays open, and unanswered.
        }
        String path = exchange.getRequestURI().getPath().substring(PREFIX.length());
        Reply planned = fault;
        Reply reply = planned != null ? planned : new Reply(200, answerTo(path));
        try (exchange) {
            exchange.getResponseHeaders().set("Location", "/login");
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
        }
    }

    private String answerTo(String path) {
        return OVERVIEWS_TIME
                .matcher(service.getForObject(path, String.class))
                .replaceFirst(
                        time -> Instant.parse(time.group()).plus(clockAhead).toString());
    }

    @AfterEach
    void stopTheProxy() {
        proxy.stop(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            302 | ''            | sign in
            403 | ''            | sign in
            404 | ''            | management.endpoints.web.exposure.include
            502 | <html></html> | status 502
            200 | <html></html> | not JSON
            """)
    void explainsABadAnswerAndRecovers(int status, String body, String explanation) {
        fault = new Reply(status, body);
        browser.awaitText("[role=alert]", "Cannot read /shop/actuator/colql.", explanation);

        fault = null;
        browser.awaitText("#status", "Live");
        assertThat(browser.find("#banner").isDisplayed()).isFalse();
    }

    @Test
    void marksTheLastFiguresWhileNothingListensAndRecovers() throws IOException {
        int port = proxy.getAddress().getPort();
        proxy.stop(0);

        browser.awaitText("body", "Unreachable", "does not answer", "These figures are from", " s ago", "1,234");
        assertThat(browser.texts("#content.stale")).hasSize(1);
        browser.screenshot("console-unreachable");

        startTheProxy(port);
        browser.awaitText("#status", "Live");
        assertThat(browser.texts("#content.stale, #banner:not([hidden])")).isEmpty();
    }

    @Test
    void agesItsFiguresWhileTheApplicationHangsAndThenGivesUpAndRecovers() {
        // The page waits for only a few seconds, which a slow test could miss.
        browser.run("""
                window.shown = '';
                const note = () => shown += document.querySelector('#status').innerText + ': ' + document.querySelector('#age').innerText;
                new MutationObserver(note).observe(document.body, {subtree: true, characterData: true});""");
        hangs = true;

        browser.awaitText("body", "Unreachable", "does not answer", "1,234");
        assertThat((String) browser.run("return shown")).contains("Waiting: These figures are from");

        hangs = false;
        browser.awaitText("#status", "Live");
    }

    @Test
    void aTableThatIsChosenDuringAnOutageShowsItsOwnLastFigures() {
        fault = new Reply(503, "");
        browser.awaitText("#status", "Unreachable");

        browser.find("nav [data-key=talks] a").click();

        browser.awaitText("main", "talks", "Rows 4 ");
        assertThat(browser.text("#status")).isEqualTo("Unreachable");
    }

    @Test
    void aPauseDuringAnOutageKeepsTheFiguresGreyAndTheReasonInView() {
        fault = new Reply(503, "");
        browser.awaitText("#status", "Unreachable");

        browser.find("#pause").click();

        browser.awaitText("body", "Paused", "status 503", "These figures are from");
        assertThat(browser.texts("#content.stale")).hasSize(1);
    }

    @Test
    void aPauseWhileTheApplicationHangsKeepsTheFiguresGrey() {
        browser.run("""
                const status = document.querySelector('#status');
                new MutationObserver((changes, observer) => {
                  if (status.innerText === 'Live') return;
                  observer.disconnect();
                  document.querySelector('#pause').click();
                }).observe(status, {subtree: true, characterData: true});""");
        hangs = true;

        browser.awaitText("#status", "Paused");
        assertThat(browser.texts("#content.stale")).hasSize(1);
    }

    @Test
    void anOutageThatIsFoundDuringAPauseGreysTheFigures() {
        browser.find("#pause").click();
        fault = new Reply(503, "");

        browser.find("nav [data-key=talks] a").click();

        browser.awaitText("body", "Paused", "status 503");
        assertThat(browser.texts("#content.stale")).hasSize(1);
    }

    @Test
    void agesGoByTheApplicationsClock() {
        service.getForObject("/orders", String.class);

        clockAhead = Duration.ofDays(3);

        browser.awaitText("#slow-queries tbody tr:first-child", "3 d ago");
    }

    @Test
    void saysWhenThereAreNoTables() {
        fault = new Reply(
                200, "{\"time\": \"2025-01-01T00:00:00Z\", \"tables\": {}, \"executor\": {\"type\": \"none\"}}");
        browser.run("location.hash = ''");

        browser.awaitText("main", "no tables");
    }
}
