package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.colql.feed.Await;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class TablesTest {
    record Order(@PrimaryKey int id, String buyer) {}

    record Line(@PrimaryKey int id, int order) {}

    private final ColTable<Order> orders = ColTable.of(Order.class);
    private final ColTable<Line> lines = ColTable.of(Line.class);
    private final ColTable<Order> others =
            ColTable.builder(Order.class).name("others").build();
    private final Column<Line, String> buyer = lookup(col(Line::order), orders, col(Order::buyer));

    private void place(int id) {
        Tables.write(List.of(orders, lines), tx -> {
            tx.of(orders).insert(new Order(id, "buyer " + id));
            tx.of(lines).insert(new Line(id, id));
        });
    }

    private void assertEmpty() {
        assertThat(List.of(orders.size(), lines.size(), others.size())).containsOnly(0L);
    }

    @Test
    void theManualsExample() {
        Order order = new Order(1, "Ann");
        List<Line> items = List.of(new Line(1, 1), new Line(2, 1));

        Tables.write(List.of(orders, lines), tx -> {
            tx.of(orders).insert(order);
            tx.of(lines).insertMany(items);
        });

        Tables.Snapshot now = Tables.snapshot(orders, lines);
        long orderCount = now.of(orders).size();
        long lineCount = now.of(lines).size();

        assertThat(List.of(orderCount, lineCount)).containsExactly(1L, 2L);
    }

    @Test
    void aWriteSeesItselfThroughLookUpsAndOthersSeeNothingYet() {
        List<String> seen = Tables.writeAndGet(List.of(lines, orders), tx -> {
            tx.of(orders).insert(new Order(1, "Ann"));
            tx.of(lines).insert(new Line(1, 1));
            assertEmpty();
            assertThat(Tables.snapshot(orders, lines).of(orders).size()).isZero();
            return tx.of(lines).query().distinct(buyer);
        });

        assertThat(seen).containsExactly("Ann");
    }

    @Test
    void aSnapshotsLookUpsReadItsOwnMoment() {
        place(1);
        Tables.Snapshot then = Tables.snapshot(orders, lines);
        orders.upsert(new Order(1, "renamed"));
        place(2);

        assertThat(then.of(lines).query().distinct(buyer)).containsExactly("buyer 1");
        assertThat(then.of(lines)
                        .query()
                        .groupBy(col(Line::order))
                        .having(buyer.eq("buyer 1"))
                        .list())
                .hasSize(1);
        assertThat(lines.query().distinct(buyer)).containsExactly("renamed", "buyer 2");
    }

    @Test
    void aFailureInAnyTableChangesNoneEvenIfItIsCaught() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Tables.write(List.of(orders, lines), tx -> {
                    tx.of(orders).insert(new Order(1, "Ann"));
                    throw new IllegalStateException();
                }));
        assertRefused(
                ErrorCode.TRANSACTION_FAILED,
                () -> Tables.write(List.of(orders, lines), tx -> {
                    tx.of(orders).insert(new Order(1, "Ann"));
                    assertRefused(
                            ErrorCode.DUPLICATE_KEY,
                            () -> tx.of(lines).insertMany(List.of(new Line(1, 1), new Line(1, 1))));
                }));

        assertEmpty();
        place(1);
        assertThat(orders.query().list()).containsExactly(new Order(1, "buyer 1"));
    }

    @Test
    void whatMakesNoSenseIsRefused() {
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Tables.write(List.of(orders, orders), tx -> {}));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Tables.write(List.of(), tx -> {}));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Tables.snapshot(orders, orders));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Tables.snapshot(lines).of(orders));
        assertRefused(
                        ErrorCode.INVALID_ARGUMENT,
                        () -> Tables.snapshot(lines).of(lines).query().distinct(buyer))
                .hasMessageContaining("snapshot lacks");
        assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> Tables.write(List.of(lines), tx -> {
                    tx.of(lines).insert(new Line(1, 1));
                    tx.of(orders);
                }));
        Follower follower = Follower.start(orders, sink -> sink.pause(Duration.ofDays(1)));
        try {
            assertRefused(ErrorCode.FOLLOWED_TABLE, () -> place(1));
            assertRefused(ErrorCode.REENTRANT_WRITE, () -> Tables.write(List.of(others), tx -> follower.close()));
            assertThat(follower.status().state()).isNotEqualTo(FeedStatus.State.CLOSED);
        } finally {
            follower.close();
        }
        Tables.Write leaked = Tables.writeAndGet(List.of(orders), tx -> tx);
        assertRefused(ErrorCode.TRANSACTION_EXPIRED, () -> leaked.of(orders));
        assertEmpty();
    }

    @Test
    void aWriteFromInsideAWriteIsRefused() {
        List<Runnable> inner = List.of(
                () -> place(1),
                () -> orders.insert(new Order(1, "Ann")),
                () -> others.insert(new Order(1, "Ann")),
                () -> Tables.write(List.of(others), tx -> {}));
        for (Runnable write : inner) {
            assertRefused(
                    ErrorCode.REENTRANT_WRITE,
                    () -> Tables.write(List.of(orders, lines), tx -> {
                        tx.of(lines).insert(new Line(9, 9));
                        write.run();
                    }));
        }
        assertRefused(ErrorCode.REENTRANT_WRITE, () -> others.write(tx -> place(1)));
        assertEmpty();
    }

    @Test
    void aListenerOfOneTableFindsTheOtherChangedToo() {
        List<Long> seen = new CopyOnWriteArrayList<>();
        try (Subscription subscription = orders.onChange(changes -> seen.add(lines.size()))) {
            place(1);
            Await.until(() -> !seen.isEmpty());
            assertThat(subscription).isNotNull();
        }
        assertThat(seen).containsExactly(1L);
    }

    @Test
    void readersSeeWholeTransactionsOfWritersThatNameTablesInOppositeOrders() {
        List<CompletableFuture<Void>> writers = new ArrayList<>();
        writers.add(repeat(n -> place(2 * n)));
        writers.add(repeat(n -> Tables.write(List.of(lines, others, orders), tx -> {
            tx.of(lines).insert(new Line(2 * n + 1, 2 * n + 1));
            tx.of(orders).insert(new Order(2 * n + 1, "b"));
            if (n > 0) {
                tx.of(orders).deleteByKey(2 * n - 1);
                tx.of(lines).deleteByKey(2 * n - 1);
            }
        })));
        CompletableFuture<Void> all = CompletableFuture.allOf(writers.toArray(CompletableFuture[]::new))
                .orTimeout(1, TimeUnit.MINUTES);
        do {
            Tables.Snapshot now = Tables.snapshot(lines, orders);
            assertThat(now.of(lines).size()).isEqualTo(now.of(orders).size());
            assertThat(lines.where(buyer.isNull()).count()).isZero();
        } while (!all.isDone());

        all.join();
        assertThat(orders.size()).isEqualTo(3001);
    }

    private static CompletableFuture<Void> repeat(IntConsumer write) {
        return CompletableFuture.runAsync(
                () -> {
                    for (int n = 0; n < 3000; n++) {
                        write.accept(n);
                    }
                },
                work -> new Thread(work).start());
    }

    /** The nested write holds the later lock and wants the earlier, which the other thread has while it waits. */
    @Test
    void aWriteToOneTableFromInsideAnothersCausesNoDeadlock() throws InterruptedException {
        CountDownLatch holding = new CountDownLatch(1);
        Thread placing = new Thread(() -> place(1));
        CompletableFuture<Void> nested = CompletableFuture.runAsync(() -> lines.write(tx -> {
            holding.countDown();
            Await.until(() ->
                    placing.getState() == Thread.State.TIMED_WAITING || placing.getState() == Thread.State.WAITING);
            orders.insert(new Order(2, "nested"));
        }));
        holding.await();
        placing.start();

        nested.orTimeout(1, TimeUnit.MINUTES).join();
        placing.join();
        assertThat(orders.size()).isEqualTo(2);
    }
}
