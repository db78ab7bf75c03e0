package io.colql.sample;

import static io.colql.Columns.col;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.ColTable;
import io.colql.sample.orders.Order;
import io.colql.sample.orders.Status;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class DashboardRoutesTest extends RoutesTest {
    private static final String LARGE_ORDER =
            "{'id': %d, 'customerId': 1, 'amount': 9e6, 'quantity': 1, 'country': 'ZZ', %s}";

    @Autowired
    private ColTable<Order> orders;

    @AfterEach
    void deleteTheNewOrders() {
        orders.where(col(Order::id).gt(ORDERS)).delete();
    }

    @Test
    void aWatchFollowsOrdersAsTheyArePlacedAndCancelled() throws IOException {
        try (EventStream watch = new EventStream(api.url("/dashboard/watch"))) {
            JsonNode first = watch.next();
            assertEqualsTheOrders(first);

            UUID unknown = UUID.randomUUID();
            api.send("POST", "/orders", LARGE_ORDER.formatted(ORDERS + 2, "'productId': '" + unknown + "'"))
                    .expect(201);
            JsonNode second = watch.until(answer -> !answer.get("count").equals(first.get("count")));
            assertEqualsTheOrders(second);
            assertThat(second.at("/topProducts/0/productId").asText()).isEqualTo(unknown.toString());
            assertThat(second.at("/topProducts/0/name").isNull()).isTrue();

            api.send("PATCH", "/orders/" + (ORDERS + 2), "{'status': 'CANCELLED'}")
                    .expect(200);
            assertEqualsTheOrders(watch.until(answer -> answer.get("count").equals(first.get("count"))));
        }
    }

    @Test
    void aRushPassesOverTakenIdsAndAnOldOrderStaysOutOfTheDays() {
        api.send("POST", "/orders", LARGE_ORDER.formatted(ORDERS + 2, "'placedAt': '1900-01-01T00:00:00Z'"))
                .expect(201);

        assertThat(api.send("POST", "/orders/rush").expect(200).get("placed").asInt())
                .isEqualTo(1000);

        assertThat(orders.size()).isEqualTo(ORDERS + 1001);
        JsonNode dashboard = api.get("/dashboard");
        assertEqualsTheOrders(dashboard);
        JsonNode best = dashboard.at("/topProducts/0");
        assertThat(best.get("name"))
                .isEqualTo(
                        api.get("/products/" + best.get("productId").asText()).get("name"));
    }

    private void assertEqualsTheOrders(JsonNode dashboard) {
        List<Order> sold = orders.query().stream()
                .filter(order -> order.status() != Status.CANCELLED)
                .toList();
        Map<String, Long> byDay = centsBy(order -> order.placedAt().truncatedTo(DAYS), sold);
        Map<String, Long> byProduct = centsBy(Order::productId, sold);
        byProduct.remove("null");

        assertThat(dashboard.get("count").asInt()).isEqualTo(sold.size());
        assertThat(cents(dashboard)).isEqualTo(byDay.values().stream().reduce(0L, Long::sum));
        assertThat(dashboard.get("days").findValuesAsText("day"))
                .hasSize(90)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(dashboard.get("days"))
                .allSatisfy(day -> assertThat(cents(day))
                        .isEqualTo(byDay.getOrDefault(day.get("day").asText(), 0L)))
                .filteredOn(day -> cents(day) > 0)
                .hasSizeGreaterThan(87);
        assertThat(dashboard.get("topProducts"))
                .allSatisfy(top -> assertThat(cents(top))
                        .isEqualTo(byProduct.get(top.get("productId").asText())))
                .map(DashboardRoutesTest::cents)
                .isEqualTo(byProduct.values().stream()
                        .sorted(Comparator.reverseOrder())
                        .limit(10)
                        .toList());
    }

    private static Map<String, Long> centsBy(Function<Order, Object> key, List<Order> sold) {
        return sold.stream()
                .collect(groupingBy(
                        key.andThen(String::valueOf), summingLong(order -> Math.round(order.amount() * 100))));
    }

    private static long cents(JsonNode figures) {
        return Math.round(figures.get("revenue").asDouble() * 100);
    }
}
