package io.colql.sample.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.orders.GeneratedOrders;
import io.colql.sample.orders.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Mixed reads, writes and repricing over loopback HTTP, with every answer checked. The system properties {@code
 * colql.soak.rows}, {@code colql.soak.seconds} and {@code colql.soak.heap} set its size.
 */
@Tag("long")
class SoakTest {
    private static final int ROWS = Integer.getInteger("colql.soak.rows", 10_000_000);
    private static final Duration LENGTH = Duration.ofSeconds(Integer.getInteger("colql.soak.seconds", 600));
    private static final String HEAP = System.getProperty("colql.soak.heap", "2g");
    private static final int CLIENTS = 4;
    private static final int ROUNDS = (int) Math.max(1, Math.min(OrderModel.MAX_ROUNDS, LENGTH.toSeconds() / 2));

    private final AtomicBoolean running = new AtomicBoolean(true);
    private double peakHeap;

    @Test
    void noErrorAndNoWrongAnswer() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try (ServiceProcess service = new ServiceProcess(ROWS, HEAP)) {
            Api api = service.awaitReady();
            OrderModel model = new OrderModel(generatedBy(api));
            service.collectGarbage();
            double heapBefore = heapMegabytes(api);

            Traffic traffic = new Traffic(api);
            List<Shopper> shoppers = IntStream.range(0, CLIENTS)
                    .mapToObj(number -> new Shopper(number, traffic, model))
                    .toList();
            CompletableFuture<?>[] clients = shoppers.stream()
                    .map(shopper -> CompletableFuture.runAsync(() -> shop(shopper), threads))
                    .toArray(CompletableFuture<?>[]::new);
            repriceRegularly(api, traffic, CompletableFuture.anyOf(clients));
            running.set(false);
            CompletableFuture.allOf(clients).get();

            service.collectGarbage();
            report(api, traffic, heapBefore);
            long written = shoppers.stream().mapToLong(Shopper::ownOrders).sum();
            assertThat(api.get("/orders").get("total").asLong()).isEqualTo(ROWS + written);
            assertThatViewsEqualTheOrders(api);
            assertThat(api.amountIndex().get("failureCount").asInt()).isZero();
            assertThat(api.amountIndex().get("rebuildCount").asInt()).isGreaterThan(1);
            assertThat(service.log()).doesNotContain(" ERROR ");
        } finally {
            running.set(false);
            threads.shutdownNow();
        }
    }

    /** The service's first order dates the others, so a midnight in between does no harm. */
    private static GeneratedOrders generatedBy(Api api) {
        Instant first = Instant.parse(api.get("/orders/1").get("placedAt").asText());
        LocalDate today = LocalDate.ofInstant(first, ZoneOffset.UTC).plusDays(GeneratedOrders.DAYS);
        return new GeneratedOrders(ROWS, api.get("/products").get("total").asInt(), today);
    }

    private static void assertThatViewsEqualTheOrders(Api api) {
        double revenue = Stream.of(Status.values())
                .filter(status -> status != Status.CANCELLED)
                .flatMap(status -> api.get("/orders/revenue?status=" + status).valueStream())
                .mapToDouble(line -> line.get("revenue").asDouble())
                .sum();
        assertThat(api.get("/dashboard").get("revenue").asDouble()).isCloseTo(revenue, within(0.005));
    }

    private void shop(Shopper shopper) {
        while (running.get()) {
            shopper.act();
        }
    }

    /** Spreads the repricings over the soak. A client ends early only by failing, which ends the soak at once. */
    private void repriceRegularly(Api api, Traffic traffic, CompletableFuture<?> anyClient)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        for (int step = 1; step <= ROUNDS + 1; step++) {
            try {
                anyClient.get(start + LENGTH.toNanos() / (ROUNDS + 1) * step - System.nanoTime(), NANOSECONDS);
            } catch (TimeoutException due) {
                if (step <= ROUNDS) {
                    int lastDigit = traffic.rounds() % 10;
                    JsonNode answer = traffic.reprice().body();
                    assertThat(answer.get("lastDigit").asInt()).isEqualTo(lastDigit);
                    assertThat(answer.get("changed").asInt())
                            .isBetween(ROWS / 10, ROWS / 10 + 1 + CLIENTS * Shopper.MOST_ORDERS);
                }
                peakHeap = Math.max(peakHeap, heapMegabytes(api));
            }
        }
    }

    private void report(Api api, Traffic traffic, double heapBefore) {
        double heapAfter = heapMegabytes(api);
        JsonNode table = api.get("/actuator/colql/orders");
        System.out.printf(
                "Soak: %,d rows, %d s, %d clients, %d repricings, -Xmx%s%n",
                ROWS, LENGTH.toSeconds(), CLIENTS, traffic.rounds(), HEAP);
        traffic.report().forEach(System.out::println);
        System.out.printf(
                "Heap: %.0f MB live before, %.0f MB live after, at most %.0f MB in use after a repricing%n",
                heapBefore, heapAfter, peakHeap);
        System.out.println("Table: " + table.get("memory") + " " + table.at("/scheduler/decisions"));
        System.out.println("Index: " + api.amountIndex());
    }

    private static double heapMegabytes(Api api) {
        JsonNode metric = api.get("/actuator/metrics/jvm.memory.used?tag=area:heap");
        return metric.at("/measurements/0/value").asDouble() / 1e6;
    }
}
