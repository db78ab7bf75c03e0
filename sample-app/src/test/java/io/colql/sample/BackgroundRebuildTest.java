package io.colql.sample;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.ColTable;
import io.colql.sample.orders.Order;
import io.colql.testing.ManualExecutor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

/** The main job, on the service's own settings: a million orders, and the default indexing policy. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Import(ManualRebuilds.class)
@DirtiesContext
class BackgroundRebuildTest {
    private static final String NARROW_RANGE = "/orders?minAmount=500&maxAmount=505&sort=amount&limit=1000";

    @Autowired
    private ColTable<Order> orders;

    @Autowired
    private ManualExecutor executor;

    @Test
    void afterARepricingSearchesFallBackUntilTheIndexIsRebuilt(@LocalServerPort int port) {
        Api api = new Api(port);
        List<Long> before = narrowRange();
        assertThat(planOfExact(api, before).get("scanType").asText()).isEqualTo("INDEX");

        assertThat(api.send("POST", "/orders/reprice")
                        .expect(200)
                        .get("changed")
                        .asInt())
                .isEqualTo(100_000);
        List<Long> after = narrowRange();
        assertThat(after).isNotEqualTo(before);
        assertThat(api.amountIndex().get("state").asText()).isEqualTo("DIRTY");
        assertThat(executor.pending()).isZero();

        JsonNode fallback = planOfExact(api, after);
        assertThat(fallback.get("scanType").asText()).isEqualTo("FULL");
        assertThat(fallback.get("schedulerDecision").asText()).isEqualTo("SCHEDULED");
        assertThat(fallback.get("backgroundRebuildScheduled").asBoolean()).isTrue();
        assertThat(api.amountIndex().get("state").asText()).isEqualTo("QUEUED");

        executor.runNext();
        assertThat(api.amountIndex().get("state").asText()).isEqualTo("REBUILDING");
        assertThat(planOfExact(api, after).get("schedulerDecision").asText()).isEqualTo("IN_FLIGHT");

        executor.runAll();
        JsonNode index = api.amountIndex();
        assertThat(index.get("state").asText()).isEqualTo("FRESH");
        assertThat(index.get("lastRebuildMode").asText()).isEqualTo("BACKGROUND");
        assertThat(index.get("fallbackCount").asInt()).isEqualTo(2);

        JsonNode indexed = planOfExact(api, after);
        assertThat(indexed.get("scanType").asText()).isEqualTo("INDEX");
        assertThat(indexed.get("selectedIndex").asText()).isEqualTo("sorted:amount");
    }

    /** Works the answer out with a plain stream, which neither uses the index nor asks for its rebuild. */
    private List<Long> narrowRange() {
        return orders.query().stream()
                .filter(order -> order.amount() >= 500 && order.amount() <= 505)
                .sorted(comparing(Order::amount))
                .map(Order::id)
                .toList();
    }

    private static JsonNode planOfExact(Api api, List<Long> expected) {
        JsonNode result = api.get(NARROW_RANGE);
        assertThat(Api.ids(result)).isNotEmpty().isEqualTo(expected);
        assertThat(result.get("total").asInt()).isEqualTo(expected.size());
        return result.get("plan");
    }
}
