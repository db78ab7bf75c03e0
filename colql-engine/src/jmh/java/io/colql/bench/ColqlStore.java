package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.ReadQuery;
import io.colql.bench.Order.Status;
import java.util.List;
import java.util.Objects;

/** The orders in ColQL, used through its public API. */
class ColqlStore implements OrderStore {
    private final ColTable<Order> table;

    ColqlStore(int scanThreads) {
        this(ColTable.builder(Order.class).scanThreads(scanThreads).build());
    }

    ColqlStore(ColTable<Order> table) {
        this.table = table;
    }

    @Override
    public void load(List<Order> orders) {
        table.insertMany(orders);
    }

    @Override
    public void createIndex(OrderIndex kind) {
        switch (kind) {
            case UNIQUE -> table.createUniqueIndex(col(Order::id));
            case EQUALITY -> table.createIndex(col(Order::customerId));
            case SORTED -> table.createSortedIndex(col(Order::amount));
        }
    }

    void dropIndex(OrderIndex kind) {
        switch (kind) {
            case UNIQUE -> table.dropUniqueIndex(col(Order::id));
            case EQUALITY -> table.dropIndex(col(Order::customerId));
            case SORTED -> table.dropSortedIndex(col(Order::amount));
        }
    }

    @Override
    public void settle() {
        table.rebuildIndexes();
    }

    @Override
    public Order find(long id) {
        return table.findBy(col(Order::id), id).orElseThrow();
    }

    @Override
    public int ofCustomer(int customerId) {
        return Order.digest(table.where(col(Order::customerId).eq(customerId)).list());
    }

    @Override
    public int inRange(double low, double high) {
        return Order.digest(table.where(col(Order::amount).between(low, high)).list());
    }

    @Override
    public long count(Filter filter) {
        return matching(filter).count();
    }

    @Override
    public double sum(Filter filter) {
        return matching(filter).sum(col(Order::amount));
    }

    private ReadQuery<Order> matching(Filter filter) {
        return table.where(col(Order::status)
                .eq(filter.status())
                .and(col(Order::amount).between(filter.low(), filter.high()))
                .and(col(Order::quantity).gte(filter.quantity())));
    }

    @Override
    public List<Total> totalsByCountry() {
        Aggregate<Order, Double> revenue = Aggregate.sum(col(Order::amount));
        return table.query().groupBy(col(Order::country)).aggregate(revenue).list().stream()
                .map(group -> new Total(
                        Objects.requireNonNull(group.get(col(Order::country))), group.count(), group.get(revenue)))
                .toList();
    }

    @Override
    public List<Order> topTen(Status status) {
        return table.where(col(Order::status).eq(status)).top(10, col(Order::amount));
    }

    @Override
    public void setAmount(long id, double amount) {
        table.updateBy(col(Order::id), id, col(Order::amount).to(amount));
    }

    @Override
    public long reprice(byte low, byte high) {
        return table.where(col(Order::quantity).between(low, high))
                .update(col(Order::amount).map(amount -> Order.MAX_AMOUNT - amount));
    }

    /** Does the same with a function of the whole row. */
    long repriceRows(byte low, byte high) {
        return table.where(col(Order::quantity).between(low, high)).update(Order::repriced);
    }

    @Override
    public long assign(byte low, byte high, double amount) {
        return table.where(col(Order::quantity).between(low, high))
                .update(col(Order::amount).to(amount));
    }
}
