package io.colql.bench;

import io.colql.bench.Order.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The orders in a list, with hash maps and a tree as indexes. Scans are parallel streams. Writes take no lock. */
final class ListStore implements OrderStore {
    private final List<Order> orders = new ArrayList<>();
    private final Map<Long, Order> byId = new HashMap<>();
    private final Map<Integer, List<Order>> byCustomer = new HashMap<>();
    private final NavigableSet<Order> byAmount = new TreeSet<>(TopTen.BY_AMOUNT);

    @Override
    public void load(List<Order> rows) {
        orders.addAll(rows);
    }

    @Override
    public void createIndex(OrderIndex kind) {
        switch (kind) {
            case UNIQUE -> orders.forEach(order -> byId.put(order.id(), order));
            case EQUALITY ->
                orders.forEach(order -> byCustomer
                        .computeIfAbsent(order.customerId(), key -> new ArrayList<>())
                        .add(order));
            // A tree fills much faster in order.
            case SORTED ->
                byAmount.addAll(orders.parallelStream().sorted(TopTen.BY_AMOUNT).toList());
        }
    }

    @Override
    public Order find(long id) {
        return byId.get(id);
    }

    @Override
    public int ofCustomer(int customerId) {
        return Order.digest(byCustomer.getOrDefault(customerId, List.of()));
    }

    @Override
    public int inRange(double low, double high) {
        return Order.digest(byAmount.subSet(probe(low, Long.MIN_VALUE), probe(high, Long.MAX_VALUE)));
    }

    private static Order probe(double amount, long id) {
        return new Order(id, 0, Instant.EPOCH, amount, (byte) 0, Status.NEW, "", false);
    }

    @Override
    public long count(Filter filter) {
        return orders.parallelStream().filter(filter::test).count();
    }

    long countOnOneThread(Filter filter) {
        return orders.stream().filter(filter::test).count();
    }

    @Override
    public double sum(Filter filter) {
        return orders.parallelStream()
                .filter(filter::test)
                .mapToDouble(Order::amount)
                .sum();
    }

    @Override
    public List<Total> totalsByCountry() {
        return orders.parallelStream()
                .collect(CountryTotals::new, CountryTotals::add, CountryTotals::addAll)
                .list();
    }

    @Override
    public List<Order> topTen(Status status) {
        if (byAmount.isEmpty()) {
            return orders.parallelStream()
                    .filter(order -> order.status() == status)
                    .collect(TopTen::new, TopTen::add, TopTen::addAll)
                    .list();
        }
        List<Order> top = new ArrayList<>(10);
        for (Iterator<Order> walk = byAmount.descendingIterator(); top.size() < 10 && walk.hasNext(); ) {
            Order order = walk.next();
            if (order.status() == status) {
                top.add(order);
            }
        }
        return top;
    }

    @Override
    public void setAmount(long id, double amount) {
        Order old = find(id);
        replace(old, old.withAmount(amount));
    }

    @Override
    public long reprice(byte low, byte high) {
        List<Order> matches = orders.parallelStream()
                .filter(order -> order.quantity() >= low && order.quantity() <= high)
                .toList();
        matches.forEach(order -> replace(order, order.repriced()));
        return matches.size();
    }

    /** Needs all three indexes. An order's id is its place in the list. */
    @SuppressWarnings("ReferenceEquality") // The maps share their objects, and equals would read each one.
    private void replace(Order old, Order changed) {
        orders.set((int) old.id(), changed);
        byId.put(old.id(), changed);
        byCustomer.get(old.customerId()).replaceAll(order -> order == old ? changed : order);
        byAmount.remove(old);
        byAmount.add(changed);
    }
}
