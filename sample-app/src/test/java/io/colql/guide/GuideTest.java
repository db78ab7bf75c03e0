package io.colql.guide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.internal.table.TableAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** Follows docs/guide.md from top to bottom, with its SQL, and expects the answers that it prints. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GuideTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    RunningShop shop;

    RunningShop start() {
        return RunningShop.onH2();
    }

    @BeforeAll
    void startTheShop() {
        shop = start();
    }

    @AfterAll
    void stopTheShop() {
        shop.close();
    }

    @Test
    @Order(1)
    void theSearchPage() throws Exception {
        assertThat(json("/products?q=ketle&category=Kitchen")).isEqualTo(printed("\"categories\": {"));
        assertThat(json("/products").at("/page/total").asInt()).isEqualTo(3);
        assertThat(json("/products?q=&category=")).isEqualTo(json("/products"));
        assertThat(json("/products?page=-1")).isEqualTo(json("/products"));
        assertThat(json("/products?page=2147483647").at("/page/rows")).isEmpty();
        assertThat(json("/products?q=creme").at("/page/rows/0/units").asInt(-1)).isZero();
        assertThat(json("/products?q=-red+(kettle*").at("/page/total").asInt()).isEqualTo(1);
        assertThat(json("/products?category=None").at("/page/rows")).isEmpty();
        assertThat(get("/products?q=" + "a".repeat(1001)).statusCode()).isEqualTo(400);
    }

    @Test
    @Order(2)
    void theDetailPage() throws Exception {
        assertThat(json("/products/1")).isEqualTo(printed("\"inStock\": ["));
        assertThat(get("/products/99").statusCode()).isEqualTo(404);

        shop.write("update stock set units = 0 where store_id = 2; update store set city = 'Tromsø' where id = 1");

        assertThat(json("/products/1").get("inStock").findValuesAsText("city")).containsExactly("Tromsø");
        shop.write("update store set city = 'Oslo' where id = 1");
    }

    @Test
    @Order(3)
    void theDashboardShowsASaleAndEndsItsWatchWhenTheBrowserLeaves() throws Exception {
        try (Events events = new Events(shop.port())) {
            assertThat(events.next()).isEmpty();
            assertThat(watches()).isNotEmpty();

            shop.write(Page.GUIDE.block("INSERT INTO sale"));

            assertThat(events.next()).isEqualTo(printed("\"count\": 2"));
        }

        // Sales bring the next sends sooner than heartbeats would.
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> {
                    shop.write("insert into sale (store_id, amount) values (1, 1)");
                    return watches().isEmpty();
                });
    }

    @Test
    @Order(6)
    void aHeadRequestEndsAtOnce() throws IOException {
        try (Events events = new Events(shop.port(), "HEAD")) {
            assertThat(events.status()).isEqualTo("200");
            assertThat(events.next()).isNull();
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void shutdownEndsAnOpenStream() throws Exception {
        try (Events events = new Events(shop.port())) {
            assertThat(events.next()).isNotEmpty();

            shop.close();

            assertThat(events.next()).isNull();
        }
    }

    List<?> watches() {
        return TableAccess.of(shop.context().getBean("revenue", ColTable.class))
                .writer()
                .dependents();
    }

    private static JsonNode printed(String text) throws IOException {
        return JSON.readTree(Page.GUIDE.block(text));
    }

    private JsonNode json(String path) throws Exception {
        HttpResponse<String> response = get(path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JSON.readTree(response.body());
    }

    private HttpResponse<String> get(String path) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(shop.url(path))).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The dashboard's stream. It asks in HTTP/1.0, so that the lines come without chunk headers. */
    static final class Events implements AutoCloseable {
        private final Socket socket;
        private final BufferedReader lines;

        Events(int port) throws IOException {
            this(port, "GET");
        }

        Events(int port, String method) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write((method + " /revenue HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        }

        String status() throws IOException {
            return lines.readLine().split(" ", 3)[1];
        }

        /** Returns the next event's data, or null at the end of the stream. */
        JsonNode next() throws IOException {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("data:")) {
                    return JSON.readTree(line.substring("data:".length()));
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
