package io.colql.sample.orders;

import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Made-up orders with the ids 1 to {@code count}. They are the same on every run, and made only as they are read. */
public record GeneratedOrders(int count) implements Iterable<Order> {
    private static final Instant OPENING = Instant.parse("2025-01-01T00:00:00Z");
    private static final List<String> COUNTRIES =
            List.of("US", "DE", "GB", "FR", "JP", "CA", "BR", "IN", "AU", "NL", "SE", "TR");

    @Override
    public Iterator<Order> iterator() {
        return LongStream.rangeClosed(1, count).mapToObj(this::get).iterator();
    }

    /** Returns the order with this id. */
    public Order get(long id) {
        SplittableRandom random = new SplittableRandom(id);
        int customerId = 1 + random.nextInt(Math.max(1, count / 10));
        Instant placedAt = OPENING.plusSeconds(3 * id + random.nextInt(3));
        // Like real baskets: half are under 60.00, and a few run into the thousands.
        double price = 60 * StrictMath.exp(random.nextGaussian());
        double amount = Math.round(100 * Math.min(1 + price, 20_000)) / 100.0;
        byte quantity = (byte) (1 + skewed(random, 12));
        Status status = status(random.nextInt(100));
        String country = COUNTRIES.get(skewed(random, COUNTRIES.size()));
        boolean paid = status != Status.NEW && status != Status.CANCELLED;
        return new Order(id, customerId, placedAt, amount, quantity, status, country, paid);
    }

    /** Returns a number below the bound, small ones most often. */
    private static int skewed(SplittableRandom random, int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * bound);
    }

    private static Status status(int percentile) {
        if (percentile < 10) {
            return Status.NEW;
        }
        if (percentile < 30) {
            return Status.PAID;
        }
        if (percentile < 50) {
            return Status.SHIPPED;
        }
        return percentile < 95 ? Status.DELIVERED : Status.CANCELLED;
    }
}
