package io.colql.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.function.Predicate;

/** Reads a watch's server-sent events, as a browser would. */
final class EventStream implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 30;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpURLConnection connection;
    private final BufferedReader lines;

    EventStream(String url) throws IOException {
        connection = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(PATIENCE_SECONDS * 1000);
        assertThat(connection.getContentType()).isEqualTo("text/event-stream");
        lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
    }

    /** Returns the next answer. Until it comes, there is a comment each second. */
    JsonNode next() throws IOException {
        for (int comments = 0; comments < PATIENCE_SECONDS; ) {
            String line = lines.readLine();
            assertThat(line).as("the next line of the stream").isNotNull();
            if (line.startsWith("data:")) {
                return JSON.readTree(line.substring("data:".length()));
            }
            comments += line.startsWith(":") ? 1 : 0;
        }
        throw new AssertionError("The stream brought no answer");
    }

    /** Skips to an answer that meets the condition. An edit of two tables may bring one for each. */
    JsonNode until(Predicate<JsonNode> condition) throws IOException {
        JsonNode answer = next();
        return condition.test(answer) ? answer : until(condition);
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
