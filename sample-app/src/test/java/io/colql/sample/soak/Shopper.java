package io.colql.sample.soak;

import static io.colql.sample.soak.OrderModel.cents;
import static io.colql.sample.soak.OrderModel.raised;
import static io.colql.sample.soak.OrderModel.raises;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.Api;
import io.colql.sample.orders.Order;
import io.colql.sample.orders.Status;
import io.colql.sample.soak.OrderModel.Slice;
import io.colql.sample.soak.Traffic.Reply;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One client of the soak. It reads the generated orders, which only repricing changes, and writes orders of its own.
 * Those have their own ids, customer, country and band of amounts, so that no client disturbs another's answers.
 */
final class Shopper {
    static final int MOST_ORDERS = 40;
    private static final String OWN_COUNTRY = "ZZ";

    private final Traffic traffic;
    private final OrderModel model;
    private final SplittableRandom random;
    private final int customer;
    private final long bandStart;
    private final Map<Long, Written> own = new LinkedHashMap<>();
    private long nextId;

    /** An amount, and the request that wrote it: a repricing under way may have come before or after that. */
    private record Written(long cents, Reply write) {
        boolean couldBe(long id, long seen, int rounds) {
            return IntStream.rangeClosed(write.fewestRounds(), Math.min(rounds, write.mostRounds()))
                    .anyMatch(before -> raised(cents, raises(id, rounds) - raises(id, before)) == seen);
        }
    }

    Shopper(int number, Traffic traffic, OrderModel model) {
        this.traffic = traffic;
        this.model = model;
        this.random = new SplittableRandom(number);
        this.customer = Integer.MAX_VALUE - number;
        this.bandStart = 10_000_000L << number; // All the raises together do not double an amount.
        this.nextId = (number + 1L) << 32;
    }

    long ownOrders() {
        return own.size();
    }

    void act() {
        int dice = random.nextInt(100);
        if (dice < 35) {
            getOrder();
        } else if (dice < 50) {
            searchCustomer();
        } else if (dice < 72) {
            searchRange();
        } else if (dice < 74) {
            searchSlice();
        } else if (dice < 75) {
            sumRevenue();
        } else if (dice < 85) {
            searchOwnOrders();
        } else {
            write();
        }
    }

    private Order anyOrder() {
        return model.generated(1 + random.nextInt(model.count()));
    }

    private void getOrder() {
        long id = anyOrder().id();
        Reply reply = traffic.get("get by id", "/orders/" + id);
        reply.check(rounds -> reply.body().get("id").asLong() == id && isRight(reply.body(), rounds));
    }

    private void searchCustomer() {
        int wanted = anyOrder().customerId();
        Reply reply = traffic.get("search customer", "/orders?limit=100&customerId=" + wanted);
        reply.check(rounds -> isFirstPageOf(model.idsOfCustomer(wanted), 100, reply.body(), rounds));
    }

    private void searchRange() {
        long low = cents(anyOrder().amount());
        long high = low + random.nextInt(20);
        Reply reply = traffic.get(
                "search range",
                "/tables/orders/rows?sort=amount&where=amount:between:" + money(low) + "," + money(high));
        reply.check(rounds -> isFirstPageOf(model.idsInRange(low, high, rounds), 20, reply.body(), rounds));
    }

    private void searchSlice() {
        Order example = anyOrder();
        Slice slice = new Slice(example.country(), example.status());
        Reply reply =
                traffic.get("search unindexed", "/orders?country=" + slice.country() + "&status=" + slice.status());
        List<Long> firstIds = IntStream.rangeClosed(1, model.count())
                .mapToObj(model::generated)
                .filter(order -> slice.equals(new Slice(order.country(), order.status())))
                .map(Order::id)
                .limit(20)
                .toList();
        reply.check(rounds ->
                reply.body().get("total").asLong() == model.orders(slice) && hasRows(firstIds, reply.body(), rounds));
    }

    private void sumRevenue() {
        Status status = anyOrder().status();
        Reply reply = traffic.get("revenue", "/orders/revenue?status=" + status);
        List<JsonNode> lines = reply.body()
                .valueStream()
                .filter(line -> !line.get("country").asText().equals(OWN_COUNTRY))
                .toList();
        reply.check(rounds -> lines.size() == model.slices(status).size()
                && lines.stream().allMatch(line -> {
                    Slice slice = new Slice(line.get("country").asText(), status);
                    return line.get("orders").asLong() == model.orders(slice)
                            && cents(line.get("revenue").asDouble()) == model.revenue(slice, rounds);
                }));
    }

    /** Reads its own writes back, through either index. */
    private void searchOwnOrders() {
        String filter = random.nextBoolean()
                ? "customerId=" + customer
                : "minAmount=" + money(bandStart) + "&maxAmount=" + money(2 * bandStart - 1);
        Reply reply = traffic.get("search own writes", "/orders?limit=100&" + filter);
        reply.check(rounds -> Api.ids(reply.body()).equals(List.copyOf(own.keySet()))
                && reply.body().get("total").asInt() == own.size()
                && reply.body().get("rows").valueStream().allMatch(row -> {
                    long id = row.get("id").asLong();
                    return own.get(id).couldBe(id, cents(row.get("amount").asDouble()), rounds);
                }));
    }

    private void write() {
        long amount = bandStart + random.nextInt(100_000);
        if (random.nextInt(MOST_ORDERS) >= own.size()) {
            long id = nextId++;
            remember(id, amount, traffic.send("create", "POST", "/orders", newOrder(id, amount), 201));
            return;
        }
        long id = new ArrayList<>(own.keySet()).get(random.nextInt(own.size()));
        String path = "/orders/" + id;
        int dice = random.nextInt(10);
        if (dice < 5) {
            remember(id, amount, traffic.send("change", "PATCH", path, "{'amount':" + money(amount) + "}", 200));
        } else if (dice < 9) {
            traffic.send("delete", "DELETE", path, "", 204);
            own.remove(id);
            traffic.send("get deleted", "GET", path, "", 404);
        } else {
            traffic.send("create duplicate", "POST", "/orders", newOrder(id, amount), 409);
        }
    }

    private void remember(long id, long amount, Reply write) {
        JsonNode stored = write.body();
        write.check(rounds ->
                stored.get("id").asLong() == id && cents(stored.get("amount").asDouble()) == amount);
        own.put(id, new Written(amount, write));
    }

    private String newOrder(long id, long amount) {
        return "{'id':" + id + ",'customerId':" + customer + ",'amount':" + money(amount) + ",'quantity':1,'country':'"
                + OWN_COUNTRY + "'}";
    }

    private boolean isFirstPageOf(List<Long> ids, int limit, JsonNode result, int rounds) {
        return result.get("total").asInt() == ids.size()
                && hasRows(ids.subList(0, Math.min(limit, ids.size())), result, rounds);
    }

    private boolean hasRows(List<Long> ids, JsonNode result, int rounds) {
        return Api.ids(result).equals(ids) && result.get("rows").valueStream().allMatch(row -> isRight(row, rounds));
    }

    private boolean isRight(JsonNode row, int rounds) {
        Order order = model.generated(row.get("id").asLong());
        return row.get("amount").asDouble() == model.amount(order.id(), rounds) / 100.0
                && row.get("customerId").asInt() == order.customerId()
                && row.get("productId").asText().equals(String.valueOf(order.productId()))
                && row.get("placedAt").asText().equals(order.placedAt().toString())
                && row.get("quantity").asInt() == order.quantity()
                && row.get("status").asText().equals(order.status().name())
                && row.get("country").asText().equals(order.country())
                && row.get("paid").asBoolean() == order.paid();
    }

    private static BigDecimal money(long cents) {
        return BigDecimal.valueOf(cents, 2);
    }
}
