package io.colql.bench;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the ten largest orders, for the peers whose own way would be to sort them all. */
final class TopTen {
    static final Comparator<Order> BY_AMOUNT = (left, right) -> {
        int byAmount = Double.compare(left.amount(), right.amount());
        return byAmount != 0 ? byAmount : Long.compare(left.id(), right.id());
    };

    private final PriorityQueue<Order> heap = new PriorityQueue<>(BY_AMOUNT);

    void add(Order order) {
        if (heap.size() < 10) {
            heap.add(order);
        } else if (order.amount() > heap.element().amount()) {
            heap.remove();
            heap.add(order);
        }
    }

    void addAll(TopTen other) {
        other.heap.forEach(this::add);
    }

    List<Order> list() {
        return heap.stream().sorted(BY_AMOUNT.reversed()).toList();
    }
}
