package io.colql.bench;

import io.colql.bench.Order.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The orders in DuckDB. Status and country are enums, its fastest type for them. */
final class DuckDbStore implements OrderStore {
    private static final String ORDERS =
            "SELECT id, customer_id, epoch_us(placed_at), amount, quantity, status, country, paid FROM orders WHERE ";
    private static final String MATCHING =
            " FROM orders WHERE status = ?::order_status AND amount BETWEEN ? AND ? AND quantity >= ?";

    private final DuckDb database = new DuckDb();

    DuckDbStore() {
        database.execute("CREATE TYPE order_status AS " + DuckDb.enumOf(Order.STATUSES));
        database.execute(
                "CREATE TABLE orders (id BIGINT NOT NULL, customer_id INTEGER NOT NULL, placed_at TIMESTAMP NOT NULL,"
                        + " amount DOUBLE NOT NULL, quantity TINYINT NOT NULL, status order_status NOT NULL,"
                        + " country " + DuckDb.enumOf(Order.COUNTRIES) + " NOT NULL, paid BOOLEAN NOT NULL)");
    }

    @Override
    public void load(List<Order> orders) {
        database.append("orders", orders.size(), (appender, row) -> {
            Order order = orders.get(row);
            appender.append(order.id())
                    .append(order.customerId())
                    .appendEpochMicros(order.placedAt().toEpochMilli() * 1000)
                    .append(order.amount())
                    .append(order.quantity())
                    .append(order.status().name())
                    .append(order.country())
                    .append(order.paid());
        });
    }

    private static Order read(ResultSet row) throws SQLException {
        return new Order(
                row.getLong(1),
                row.getInt(2),
                Instant.ofEpochMilli(row.getLong(3) / 1000),
                row.getDouble(4),
                row.getByte(5),
                Status.valueOf(row.getString(6)),
                row.getString(7),
                row.getBoolean(8));
    }

    @Override
    public void createIndex(OrderIndex kind) {
        database.execute(
                switch (kind) {
                    case UNIQUE -> "CREATE UNIQUE INDEX by_id ON orders (id)";
                    case EQUALITY -> "CREATE INDEX by_customer ON orders (customer_id)";
                    case SORTED -> "CREATE INDEX by_amount ON orders (amount)";
                });
    }

    /** Returns DuckDB's own account, since its rows are not on the heap. */
    @Override
    public long usedBytes() {
        return (long) database.number("SELECT sum(memory_usage_bytes) FROM duckdb_memory()");
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public Order find(long id) {
        return database.list(ORDERS + "id = ?", DuckDbStore::read, id).get(0);
    }

    @Override
    public int ofCustomer(int customerId) {
        return Order.digest(database.list(ORDERS + "customer_id = ?", DuckDbStore::read, customerId));
    }

    @Override
    public int inRange(double low, double high) {
        return Order.digest(database.list(ORDERS + "amount BETWEEN ? AND ?", DuckDbStore::read, low, high));
    }

    @Override
    public long count(Filter filter) {
        return (long) aggregate("SELECT count(*)" + MATCHING, filter);
    }

    @Override
    public double sum(Filter filter) {
        return aggregate("SELECT sum(amount)" + MATCHING, filter);
    }

    private double aggregate(String sql, Filter filter) {
        return database.number(sql, filter.status().name(), filter.low(), filter.high(), filter.quantity());
    }

    @Override
    public List<Total> totalsByCountry() {
        return database.list(
                "SELECT country, count(*), sum(amount) FROM orders GROUP BY country",
                row -> new Total(row.getString(1), row.getLong(2), row.getDouble(3)));
    }

    @Override
    public List<Order> topTen(Status status) {
        return database.list(
                ORDERS + "status = ?::order_status ORDER BY amount DESC LIMIT 10", DuckDbStore::read, status.name());
    }

    @Override
    public void setAmount(long id, double amount) {
        database.update("UPDATE orders SET amount = ? WHERE id = ?", amount, id);
    }

    @Override
    public long reprice(byte low, byte high) {
        return database.update(
                "UPDATE orders SET amount = ? - amount WHERE quantity BETWEEN ? AND ?", Order.MAX_AMOUNT, low, high);
    }

    @Override
    public long assign(byte low, byte high, double amount) {
        return database.update("UPDATE orders SET amount = ? WHERE quantity BETWEEN ? AND ?", amount, low, high);
    }
}
