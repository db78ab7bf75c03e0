package io.colql.sample.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.colql.sample.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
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
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT, properties = "sample.orders=1234")
class ConsoleOutageBrowserTest {
    private static final String PREFIX = "/shop";

    @RegisterExtension
    static final Browser browser = new Browser(false);

    private record Reply(int status, String body) {}

    @Autowired
    private TestRestTemplate service;

    private HttpServer proxy;
    private volatile Reply fault;

    @BeforeEach
    void openThroughTheProxy() throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext(PREFIX, this::forward);
        proxy.start();
        browser.open(new Api(proxy.getAddress().getPort()).url(PREFIX + "/actuator/colqlui"));
        browser.awaitText("body", "Live", "1,234");
    }

    private void forward(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().substring(PREFIX.length());
        Reply planned = fault;
        Reply reply = planned != null ? planned : new Reply(200, service.getForObject(path, String.class));
        try (exchange) {
            exchange.getResponseHeaders().set("Location", "/login");
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
        }
    }

    @AfterEach
    void stopTheProxy() {
        proxy.stop(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            302 | ''            | Sign in
            403 | ''            | Sign in
            404 | ''            | management.endpoints.web.exposure.include
            503 | ''            | status 503
            200 | <html></html> | not JSON
            """)
    void explainsABadAnswerAndRecovers(int status, String body, String explanation) {
        fault = new Reply(status, body);
        browser.awaitText("[role=alert]", "Cannot read /shop/actuator/colql.", explanation);

        fault = null;
        browser.awaitText("#status", "Live");
        assertThat(browser.find("[role=alert]").isDisplayed()).isFalse();
    }

    @Test
    void saysWhenNothingAnswersAndKeepsTheLastFigures() throws IOException {
        proxy.stop(0);

        browser.awaitText("body", "Unreachable", "does not answer", "The figures below are from", "1,234");
        browser.screenshot("console-unreachable");
    }

    @Test
    void saysWhenThereAreNoTables() {
        fault = new Reply(200, "{\"tables\": {}, \"executor\": {\"type\": \"none\"}}");

        browser.awaitText("main", "no tables");
    }
}
