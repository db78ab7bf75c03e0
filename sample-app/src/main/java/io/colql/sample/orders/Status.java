package io.colql.sample.orders;

/** Where an order stands. A sort by status follows this order. */
public enum Status {
    NEW,
    PAID,
    SHIPPED,
    DELIVERED,
    CANCELLED
}
