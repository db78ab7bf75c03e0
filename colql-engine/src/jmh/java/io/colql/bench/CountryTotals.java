package io.colql.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts and sums orders by country, for the peers that have no grouping of their own. */
final class CountryTotals {
    private final Map<String, Tally> tallies = new HashMap<>();

    private static final class Tally {
        long count;
        double amount;
    }

    void add(Order order) {
        add(order.country(), 1, order.amount());
    }

    void addAll(CountryTotals other) {
        other.tallies.forEach((country, tally) -> add(country, tally.count, tally.amount));
    }

    private void add(String country, long count, double amount) {
        Tally tally = tallies.computeIfAbsent(country, key -> new Tally());
        tally.count += count;
        tally.amount += amount;
    }

    List<OrderStore.Total> list() {
        return tallies.entrySet().stream()
                .map(entry -> new OrderStore.Total(entry.getKey(), entry.getValue().count, entry.getValue().amount))
                .toList();
    }
}
