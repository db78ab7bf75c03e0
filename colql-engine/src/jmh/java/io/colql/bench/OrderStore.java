package io.colql.bench;

import io.colql.bench.Order.Status;
import java.util.List;

/** The orders in one engine. Each method does its job in the best way that the engine offers. */
interface OrderStore {
    /** A status, a range of amounts with both ends, and a least quantity. */
    record Filter(Status status, double low, double high, byte quantity) {
        boolean test(Order order) {
            return order.status() == status
                    && order.quantity() >= quantity
                    && order.amount() >= low
                    && order.amount() <= high;
        }
    }

    /** One country's number of orders, and their amount. */
    record Total(String country, long count, double amount) {}

    void load(List<Order> orders);

    /** Adds the unique index on the id, the equality index on the customer, or the sorted index on the amount. */
    void createIndex(OrderIndex kind);

    /** Returns a measure of memory that grows by what the store takes. */
    default long usedBytes() {
        return Recorder.liveHeap();
    }

    /** Finishes the index work that writes have left for later. */
    default void settle() {}

    /** Frees what the collector would not. */
    default void close() {}

    Order find(long id);

    /** Returns the {@linkplain Order#digest(Iterable) digest} of a customer's orders. */
    int ofCustomer(int customerId);

    /** Returns the {@linkplain Order#digest(Iterable) digest} of the orders in a range of amounts, ends included. */
    int inRange(double low, double high);

    long count(Filter filter);

    double sum(Filter filter);

    List<Total> totalsByCountry();

    /** Returns the ten orders of a status with the largest amounts, largest first. */
    List<Order> topTen(Status status);

    void setAmount(long id, double amount);

    /** {@linkplain Order#repriced() Reprices} the orders in a range of quantities, and returns their number. */
    long reprice(byte low, byte high);

    /** Gives one amount to the orders in a range of quantities, and returns their number. Column stores only. */
    default long assign(byte low, byte high, double amount) {
        throw new UnsupportedOperationException();
    }
}
