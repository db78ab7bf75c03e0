package io.colql.spring.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.Schema;
import io.colql.spring.ColTableFactory;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.web.util.UriUtils;

/** The endpoint and the console on real servers behind Spring Security, reached directly and through a proxy. */
@Timeout(120)
@Tag("slow")
class DeploymentsTest {
    private static final Pattern DATA_LINK = Pattern.compile("data-endpoint=\"([^\"]+)\"");
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Nested
    class Mvc extends OnTheApplicationsPort {
        Mvc() {
            super(Applications.mvc());
        }
    }

    @Nested
    class WebFlux extends OnTheApplicationsPort {
        WebFlux() {
            super(Applications.webFlux());
        }
    }

    @Nested
    class MvcManagementPort extends OnAManagementPort {
        MvcManagementPort() {
            super(Applications.mvc().properties("management.server.base-path=/manage"), "manage/ops/");
        }
    }

    @Nested
    class WebFluxManagementPort extends OnAManagementPort {
        WebFluxManagementPort() {
            // Without a base path for the server: WebFlux puts a forwarded prefix in its place, and then finds no
            // endpoint.
            super(Applications.webFlux(), "ops/");
        }
    }

    abstract static class OnTheApplicationsPort extends Deployment {
        OnTheApplicationsPort(SpringApplicationBuilder application) {
            super(application, "local.server.port", "actuator/");
        }

        @Test
        void aFormSignsInForThePageAndItsDataThroughTheProxy() throws Exception {
            HttpClient browser = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .cookieHandler(new CookieManager())
                    .followRedirects(HttpClient.Redirect.NORMAL)
                    .build();
            HttpResponse<String> form = browser.send(
                    HttpRequest.newBuilder(proxied.resolve("colqlui"))
                            .header("Accept", "text/html")
                            .build(),
                    BodyHandlers.ofString());
            assertThat(form.uri()).isEqualTo(proxied.resolve("../login"));

            HttpResponse<String> page = browser.send(
                    HttpRequest.newBuilder(form.uri())
                            .header("Content-Type", "application/x-www-form-urlencoded")
                            .POST(BodyPublishers.ofString("username=OPS&password=" + Applications.PASSWORD))
                            .build(),
                    BodyHandlers.ofString());
            assertThat(page.uri()).hasPath("/shop/actuator/colqlui");

            JsonNode overview = json(browser.send(poll(dataLinkOf(page)).build(), BodyHandlers.ofString()));
            assertThat(overview.at("/tables/flights/rowCount").asInt()).isEqualTo(3);
        }

        @Test
        void theActuatorsLinksHaveTheForwardedPrefix() throws Exception {
            JsonNode links =
                    json(send("OPS", poll(proxied.resolve("../actuator")))).get("_links");

            assertThat(links.at("/colqlui/href").asText()).isEqualTo(proxied + "colqlui");
            assertThat(links.at("/colql/href").asText()).isEqualTo(proxied + "colql");
        }
    }

    abstract static class OnAManagementPort extends Deployment {
        OnAManagementPort(SpringApplicationBuilder application, String basePath) {
            super(
                    application.properties(
                            "management.server.address=127.0.0.1",
                            "management.server.port=0",
                            "management.endpoints.web.base-path=/ops"),
                    "local.management.port",
                    basePath);
        }

        @Test
        void theApplicationsPortServesNeither() throws Exception {
            for (String path : List.of("manage/ops/colql", "ops/colql", "ops/colqlui", "actuator/colqlui")) {
                assertThat(send("OPS", poll(rootOf("local.server.port").resolve(path)))
                                .statusCode())
                        .as(path)
                        .isEqualTo(404);
            }
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Deployment {
        private final SpringApplicationBuilder application;
        private final String portProperty;
        private final String basePath;
        private ConfigurableApplicationContext context;
        private PrefixProxy proxy;

        // The actuator's base path, as the server and as the proxy serve it.
        URI direct;
        URI proxied;

        Deployment(SpringApplicationBuilder application, String portProperty, String basePath) {
            this.application = application;
            this.portProperty = portProperty;
            this.basePath = basePath;
        }

        @BeforeAll
        void start() throws IOException {
            context = application.run();
            direct = rootOf(portProperty).resolve(basePath);
            proxy = new PrefixProxy(direct.getPort());
            proxied = proxy.root().resolve(basePath);
        }

        @AfterAll
        void stop() {
            proxy.close();
            context.close();
        }

        URI rootOf(String property) {
            return URI.create("http://127.0.0.1:" + context.getEnvironment().getRequiredProperty(property) + "/");
        }

        @Test
        void everyPathObeysTheRulesForItsEndpoint() throws Exception {
            for (URI base : List.of(direct, proxied)) {
                for (String path : List.of("colql", "colql/flights", "colqlui", "colqlui/")) {
                    HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve(path))
                            .header("Accept", "*/*")
                            .header("X-Requested-With", "XMLHttpRequest");
                    assertThat(List.of(
                                    CLIENT.send(request.build(), BodyHandlers.discarding())
                                            .statusCode(),
                                    send("GUEST", request).statusCode(),
                                    send("OPS", request).statusCode()))
                            .as(base + path)
                            .containsExactly(401, 403, 200);
                }
            }
        }

        @Test
        void thePagesLinkLeadsToItsData() throws Exception {
            for (URI base : List.of(direct, proxied)) {
                for (String path : List.of("colqlui", "colqlui/")) {
                    HttpResponse<String> page = send("OPS", HttpRequest.newBuilder(base.resolve(path)));

                    assertThat(page.headers().firstValue("Content-Type")).contains("text/html;charset=UTF-8");
                    assertThat(dataLinkOf(page)).isEqualTo(base.resolve("colql"));
                }
                JsonNode overview = json(send("OPS", poll(base.resolve("colql"))));
                assertThat(overview.at("/tables/flights/source/kind").asText()).isEqualTo("csv");
            }
            HttpRequest.Builder belowThePage = HttpRequest.newBuilder(direct.resolve("colqlui/more"));
            assertThat(send("OPS", belowThePage).statusCode()).isEqualTo(404);
        }

        @Test
        void aPollWhoseSessionHasEndedOpensNoPasswordDialog() throws Exception {
            HttpRequest.Builder first = poll(proxied.resolve("colql"));
            HttpRequest.Builder later = first.copy().header("X-Requested-With", "XMLHttpRequest");

            assertThat(CLIENT.send(first.build(), BodyHandlers.discarding())
                            .headers()
                            .firstValue("WWW-Authenticate"))
                    .isPresent();
            assertThat(CLIENT.send(later.build(), BodyHandlers.discarding())
                            .headers()
                            .firstValue("WWW-Authenticate"))
                    .isEmpty();
        }

        @Test
        void anOperatorMayRefreshATable() throws Exception {
            URI flights = proxied.resolve("colql/flights");
            HttpRequest.Builder refresh = HttpRequest.newBuilder(flights)
                    .header("Content-Type", "application/json")
                    .POST(BodyPublishers.ofString("{\"action\": \"refresh\"}"));

            assertThat(send("GUEST", refresh).statusCode()).isEqualTo(403);
            assertThat(send("OPS", refresh).statusCode()).isEqualTo(202);
            await().until(() ->
                    json(send("OPS", poll(flights))).at("/source/loadCount").asInt() == 2);
        }

        @Test
        void aNameIsServedOrElseRefusedAsTheConsoleExpects() throws Exception {
            assertThat(json(detailsOfANewTable("été 注文.json")).get("name").asText())
                    .isEqualTo("été 注文.json");
            for (String name : List.of("eu/prices", "100%", "a;b")) {
                assertThat(detailsOfANewTable(name).statusCode()).as(name).isEqualTo(400);
                assertThat(json(send("OPS", poll(proxied.resolve("colql"))))
                                .get("tables")
                                .has(name))
                        .isTrue();
            }
        }

        private HttpResponse<String> detailsOfANewTable(String name) throws Exception {
            context.getBean(ColTableFactory.class)
                    .create(name, Schema.builder().column("id", "int32").build());
            return send("OPS", poll(proxied.resolve("colql/" + UriUtils.encode(name, "UTF-8"))));
        }
    }

    /** Returns a request like the console's first. */
    private static HttpRequest.Builder poll(URI uri) {
        return HttpRequest.newBuilder(uri).header("Accept", "application/json");
    }

    private static HttpResponse<String> send(String user, HttpRequest.Builder request) throws Exception {
        String credentials = HttpHeaders.encodeBasicAuth(user, Applications.PASSWORD, null);
        return CLIENT.send(
                request.copy().header("Authorization", "Basic " + credentials).build(), BodyHandlers.ofString());
    }

    private static JsonNode json(HttpResponse<String> response) throws IOException {
        assertThat(response.statusCode()).as("status of %s", response.uri()).isEqualTo(200);
        return new ObjectMapper().readTree(response.body());
    }

    private static URI dataLinkOf(HttpResponse<String> page) {
        return page.uri()
                .resolve(DATA_LINK
                        .matcher(page.body())
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1));
    }
}
