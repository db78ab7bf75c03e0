package io.colql.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WatchLimitTest extends RoutesTest {
    private static final int MAX_STREAMS = 200;
    private static final String WATCH = "/orders/watch?limit=0";

    @Test
    void aHeadRequestLeavesNoStream() {
        for (String path : List.of(WATCH, "/products/watch", "/dashboard/watch")) {
            api.send("HEAD", path).expect(200);
        }

        awaitNoStreams();
    }

    @Test
    @Tag("slow")
    void refusesAStreamTooManyUntilReadersHaveGone() throws IOException {
        awaitNoStreams();
        List<EventStream> streams = new ArrayList<>();
        try {
            while (streams.size() < MAX_STREAMS) {
                streams.add(new EventStream(api.url(WATCH)));
            }

            assertThat(api.send("GET", WATCH).expect(503).get("detail").asText())
                    .contains("no more watchers");
            assertThat(api.get("/orders").get("total").asInt()).isEqualTo(ORDERS);
        } finally {
            streams.forEach(EventStream::close);
        }

        awaitNoStreams();
        try (EventStream again = new EventStream(api.url(WATCH))) {
            assertThat(again.next().get("total").asInt()).isEqualTo(ORDERS);
        }
    }

    private void awaitNoStreams() {
        await().untilAsserted(() -> assertThat(api.get("/actuator/metrics/sample.watches")
                        .at("/measurements/0/value")
                        .asInt(-1))
                .isZero());
    }
}
