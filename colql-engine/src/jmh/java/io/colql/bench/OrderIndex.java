package io.colql.bench;

/** The indexes that every store of orders has: on the id, the customer and the amount. */
enum OrderIndex {
    UNIQUE,
    EQUALITY,
    SORTED
}
