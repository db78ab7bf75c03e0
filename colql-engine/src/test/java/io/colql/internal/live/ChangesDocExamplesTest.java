package io.colql.internal.live;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Change;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Subscription;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The examples of docs/changes.md. */
class ChangesDocExamplesTest {
    record Order(@PrimaryKey int id, int amount) {}

    private final ColTable<Order> orders = ColTable.of(Order.class);
    private final BlockingQueue<String> pushed = new LinkedBlockingQueue<>();

    private void push(Order before, Order after) {
        pushed.add(before + " " + after);
    }

    @Test
    void listening() throws InterruptedException {
        Subscription pushing = orders.onChange(changes -> {
            for (Change<Order> change : changes) {
                push(change.before(), change.after());
            }
        });
        orders.insert(new Order(1, 5));

        assertThat(pushed.poll(30, TimeUnit.SECONDS)).isEqualTo("null Order[id=1, amount=5]");
        pushing.close();
    }

    @Test
    void watching() {
        orders.insertMany(List.of(new Order(1, 5), new Order(2, 2000)));
        Set<Order> large = ConcurrentHashMap.newKeySet();
        Subscription watching = orders.where(col(Order::amount).gt(1000)).watch(changes -> {
            if (changes.isReset()) {
                large.clear();
            }
            changes.stream().map(Change::before).filter(Objects::nonNull).forEach(large::remove);
            changes.stream().map(Change::after).filter(Objects::nonNull).forEach(large::add);
        });
        orders.upsertMany(List.of(new Order(1, 1001), new Order(2, 0)));

        Set<Order> expected = Set.of(new Order(1, 1001));
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
                !large.equals(expected) && System.nanoTime() < end; ) {
            Thread.onSpinWait();
        }
        assertThat(large).isEqualTo(expected);
        watching.close();
    }
}
