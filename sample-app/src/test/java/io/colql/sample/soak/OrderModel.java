package io.colql.sample.soak;

import io.colql.sample.orders.GeneratedOrders;
import io.colql.sample.orders.Order;
import io.colql.sample.orders.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * The right answers about the generated orders after any number of repricings, worked out without ColQL. Amounts are in
 * cents. Immutable once built.
 */
final class OrderModel {
    static final int MAX_ROUNDS = 60;

    private final GeneratedOrders orders;
    // A key in the high half and an id in the low half, sorted.
    private final long[] byCustomer;
    private final long[][] byLastDigitAndAmount = new long[10][];
    private final Map<Slice, Totals> totals = new HashMap<>();

    record Slice(String country, Status status) {}

    private static final class Totals {
        long orders;
        final long[][] centsByLastDigitAndRaises = new long[10][MAX_ROUNDS / 10 + 1];
    }

    OrderModel(GeneratedOrders orders) {
        this.orders = orders;
        int count = orders.count();
        byCustomer = new long[count];
        Arrays.setAll(byLastDigitAndAmount, digit -> new long[count / 10 + (digit > 0 && digit <= count % 10 ? 1 : 0)]);
        for (Order order : orders) {
            int position = (int) order.id() - 1;
            int digit = (int) (order.id() % 10);
            long cents = cents(order.amount());
            byCustomer[position] = (long) order.customerId() << 32 | order.id();
            byLastDigitAndAmount[digit][position / 10] = cents << 32 | order.id();
            Totals slice = totals.computeIfAbsent(new Slice(order.country(), order.status()), key -> new Totals());
            slice.orders++;
            for (int raises = 0; raises <= MAX_ROUNDS / 10; raises++) {
                slice.centsByLastDigitAndRaises[digit][raises] += raised(cents, raises);
            }
        }
        Arrays.sort(byCustomer);
        Arrays.stream(byLastDigitAndAmount).forEach(Arrays::sort);
    }

    static long cents(double amount) {
        return Math.round(amount * 100);
    }

    /** Returns how many of the first {@code rounds} repricings touch this id. */
    static int raises(long id, int rounds) {
        return rounds / 10 + (id % 10 < rounds % 10 ? 1 : 0);
    }

    static long raised(long cents, int times) {
        return times == 0 ? cents : raised(cents + Math.max(1, cents / 20), times - 1);
    }

    int count() {
        return orders.count();
    }

    Order generated(long id) {
        return orders.get(id);
    }

    long amount(long id, int rounds) {
        return raised(cents(generated(id).amount()), raises(id, rounds));
    }

    List<Long> idsOfCustomer(int customer) {
        int from = firstWhere(byCustomer.length, i -> byCustomer[i] >> 32 >= customer);
        int to = firstWhere(byCustomer.length, i -> byCustomer[i] >> 32 > customer);
        return Arrays.stream(byCustomer, from, to)
                .mapToObj(entry -> entry & 0xFFFF_FFFFL)
                .toList();
    }

    /** Returns the ids with an amount in this range, by amount and then id. A raise keeps a digit's orders sorted. */
    List<Long> idsInRange(long low, long high, int rounds) {
        List<Long> found = new ArrayList<>();
        for (int digit = 0; digit < 10; digit++) {
            long[] entries = byLastDigitAndAmount[digit];
            int times = raises(digit, rounds);
            int from = firstWhere(entries.length, i -> raised(entries[i] >> 32, times) >= low);
            int to = firstWhere(entries.length, i -> raised(entries[i] >> 32, times) > high);
            for (int i = from; i < to; i++) {
                found.add(raised(entries[i] >> 32, times) << 32 | (entries[i] & 0xFFFF_FFFFL));
            }
        }
        found.sort(Comparator.naturalOrder());
        found.replaceAll(entry -> entry & 0xFFFF_FFFFL);
        return found;
    }

    long orders(Slice slice) {
        return totals.get(slice).orders;
    }

    long revenue(Slice slice, int rounds) {
        long cents = 0;
        for (int digit = 0; digit < 10; digit++) {
            cents += totals.get(slice).centsByLastDigitAndRaises[digit][raises(digit, rounds)];
        }
        return cents;
    }

    List<Slice> slices(Status status) {
        return totals.keySet().stream()
                .filter(slice -> slice.status() == status)
                .toList();
    }

    private static int firstWhere(int length, IntPredicate reached) {
        int low = 0;
        int high = length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (reached.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
