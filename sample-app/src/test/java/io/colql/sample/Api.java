package io.colql.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Calls the service over loopback HTTP. Thread-safe. */
public record Api(int port) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    public record Answer(int status, HttpHeaders headers, JsonNode body) {
        /** Returns the body, once it has checked the status. */
        public JsonNode expect(int expected) {
            assertThat(status).as("status of %s", body).isEqualTo(expected);
            return body;
        }

        void expectProblemWith(int expected, String parameter, String explanation) {
            assertThat(expect(expected).path("parameter").asText()).isEqualTo(parameter);
            assertThat(body.path("detail").asText()).contains(parameter, explanation);
            assertThat(headers.firstValue("Content-Type")).contains("application/problem+json");
        }
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    /** Returns the body of a GET that must succeed. */
    public JsonNode get(String path) {
        return send("GET", path).expect(200);
    }

    public Answer send(String method, String path) {
        return send(method, path, "");
    }

    /** Sends a JSON body, written with single quotes for ease of reading. */
    public Answer send(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(path)))
                .method(method, BodyPublishers.ofString(body.replace('\'', '"')))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(1))
                .build();
        try {
            HttpResponse<String> response = CLIENT.send(request, BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers(), JSON.readTree(response.body()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Returns what the endpoint says of the sorted index on the orders' amounts. */
    public JsonNode amountIndex() {
        return get("/actuator/colql")
                .at("/tables/orders/indexes")
                .valueStream()
                .filter(index -> index.path("name").asText().equals("sorted:amount"))
                .findFirst()
                .orElseThrow();
    }

    static String rowsPath(String table, String... clauses) {
        return Arrays.stream(clauses)
                .map(clause -> "where=" + URLEncoder.encode(clause, UTF_8))
                .collect(Collectors.joining("&", "/tables/" + table + "/rows?", ""));
    }

    public static List<Long> ids(JsonNode result) {
        return result.get("rows")
                .valueStream()
                .map(row -> row.get("id").asLong())
                .toList();
    }
}
