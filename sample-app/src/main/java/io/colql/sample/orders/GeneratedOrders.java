package io.colql.sample.orders;

import io.colql.sample.catalogue.GeneratedProducts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * Made-up orders with the ids 1 to {@code count}, placed in the days before {@code today}. But for their dates they are
 * the same on every run, and they are made only as they are read.
 */
public record GeneratedOrders(int count, int products, LocalDate today) implements Iterable<Order> {
    public static final int DAYS = 89;

    private static final List<String> COUNTRIES =
            List.of("US", "DE", "GB", "FR", "JP", "CA", "BR", "IN", "AU", "NL", "SE", "TR");

    @Override
    public Iterator<Order> iterator() {
        return LongStream.rangeClosed(1, count).mapToObj(this::get).iterator();
    }

    /** Returns the order with this id. */
    public Order get(long id) {
        // Trade grows, and rises and falls with the week.
        double share = (id - 1.0) / count;
        double day = DAYS * share * (1.3 - 0.3 * share);
        day += 0.15 * StrictMath.sin(2 * Math.PI * day / 7);
        Instant opening = today.minusDays(DAYS).atStartOfDay(ZoneOffset.UTC).toInstant();
        return get(id, opening.plusSeconds((long) (day * 86_400)), false);
    }

    /** Returns an order with this id that has just been placed. */
    Order newOrder(long id) {
        return get(id, Instant.now(), true);
    }

    private Order get(long id, Instant placedAt, boolean isNew) {
        SplittableRandom random = new SplittableRandom(id);
        int customerId = 1 + random.nextInt(Math.max(1, count / 10));
        UUID productId = products == 0 ? null : GeneratedProducts.id(1 + skewed(random, products));
        // Like real baskets: half are under 60.00, and a few run into the thousands.
        double price = 60 * StrictMath.exp(random.nextGaussian());
        double amount = Math.round(100 * Math.min(1 + price, 20_000)) / 100.0;
        byte quantity = (byte) (1 + skewed(random, 12));
        Status status = isNew ? Status.NEW : status(random.nextInt(100));
        String country = COUNTRIES.get(skewed(random, COUNTRIES.size()));
        boolean paid = status != Status.NEW && status != Status.CANCELLED;
        return new Order(id, customerId, productId, placedAt, amount, quantity, status, country, paid);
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
