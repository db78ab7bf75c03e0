package io.colql.bench;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** The row of the main comparison. */
record Order(
        long id,
        int customerId,
        Instant placedAt,
        double amount,
        byte quantity,
        Status status,
        String country,
        boolean paid) {
    static final double MAX_AMOUNT = 10_000;
    static final int PER_CUSTOMER = 20;
    static final List<Status> STATUSES = List.of(Status.values());
    static final List<String> COUNTRIES = IntStream.range(0, 50)
            .mapToObj(i -> "" + (char) ('A' + i / 5) + (char) ('A' + i % 5))
            .toList();

    private static final long FIRST_SECOND = 1_600_000_000;
    private static final int DIGEST_MASK = (1 << 28) - 1;

    enum Status {
        NEW,
        PAID,
        SHIPPED,
        DELIVERED,
        CANCELLED
    }

    /** Returns the orders of a table of this size, each made when it is asked for. */
    static List<Order> generate(int rows) {
        return Generated.list(rows, id -> of(id, rows));
    }

    static Order of(long id, int rows) {
        return new Order(
                id,
                Generated.below(rows / PER_CUSTOMER, 0, id),
                Instant.ofEpochSecond(FIRST_SECOND + id),
                amountOf(id),
                (byte) (1 + Generated.below(100, 2, id)),
                STATUSES.get(Generated.below(STATUSES.size(), 3, id)),
                COUNTRIES.get(Generated.below(COUNTRIES.size(), 4, id)),
                Generated.bits(5, id) < 0);
    }

    static double amountOf(long id) {
        return MAX_AMOUNT * Generated.fraction(1, id);
    }

    Order withAmount(double newAmount) {
        return new Order(id, customerId, placedAt, newAmount, quantity, status, country, paid);
    }

    /** Returns this order with another amount, such that amounts stay uniform. */
    Order repriced() {
        return withAmount(MAX_AMOUNT - amount);
    }

    /**
     * Reads every field, but for the bits that {@link IrregularStore} adds, into a number small enough for {@link
     * Answers} to compare exactly.
     */
    int digest() {
        long hash = (int) id * 31L + customerId;
        hash = hash * 31 + placedAt.getEpochSecond();
        hash = hash * 31 + Double.doubleToRawLongBits(amount);
        hash = hash * 31 + quantity;
        hash = hash * 31 + status.ordinal();
        hash = hash * 31 + country.hashCode();
        return Long.hashCode(hash * 2 + (paid ? 1 : 0)) & DIGEST_MASK;
    }

    /** Digests orders that may come in any order. */
    static int digest(Iterable<Order> orders) {
        int sum = 0;
        for (Order order : orders) {
            sum += order.digest();
        }
        return sum & DIGEST_MASK;
    }

    /** Digests orders and their order. */
    static int rankedDigest(List<Order> orders) {
        int hash = 0;
        for (Order order : orders) {
            hash = hash * 31 + order.digest();
        }
        return hash & DIGEST_MASK;
    }

    /** Hashes the key alone, which makes CQEngine's sets of orders as fast as they can be. */
    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }
}
