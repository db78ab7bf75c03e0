package io.colql.bench;

import java.util.List;

/**
 * The same orders in ColQL, with random high bits in their ids and random nanoseconds in their times. ColQL keeps evenly
 * rising values in no memory and finds such keys without a hash table, and this shows what it does without that luck.
 */
final class IrregularStore extends ColqlStore {
    IrregularStore() {
        super(1);
    }

    private static long scattered(long id) {
        return Generated.bits(6, id) << Integer.SIZE | id;
    }

    @Override
    public void load(List<Order> orders) {
        super.load(Generated.list(orders.size(), row -> {
            Order order = orders.get(row);
            return new Order(
                    scattered(order.id()),
                    order.customerId(),
                    order.placedAt().plusNanos(Generated.below(1_000_000_000, 7, row)),
                    order.amount(),
                    order.quantity(),
                    order.status(),
                    order.country(),
                    order.paid());
        }));
    }

    @Override
    public Order find(long id) {
        return super.find(scattered(id));
    }

    @Override
    public void setAmount(long id, double amount) {
        super.setAmount(scattered(id), amount);
    }
}
