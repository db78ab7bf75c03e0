package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.ids;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.Fixtures.Order;
import io.colql.Fixtures.Status;
import io.colql.internal.table.Invariants;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TransactionTest {
    private final ColTable<Order> orders = Fixtures.orders();

    @AfterEach
    void theTableIsSound() {
        Invariants.check(orders);
    }

    private void assertUnchanged() {
        assertThat(orders.query().list()).isEqualTo(Fixtures.ORDERS);
    }

    @Test
    void itSeesItsOwnWritesAndOthersSeeNoneUntilTheEnd() {
        long size = orders.writeAndGet(tx -> {
            tx.deleteBy("id", 1);
            tx.insertMany(List.of(Order.of(1), Order.of(7)));
            tx.where(col(Order::amount).eq(1)).update(col(Order::amount).to(800));

            assertThat(ids(tx.where(col(Order::amount).gt(700)))).containsExactly(1L, 7L);
            assertThat(tx.findBy("id", 1)).contains(Order.of(1).withAmount(800));
            assertUnchanged();
            CompletableFuture.runAsync(this::assertUnchanged)
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
            return tx.size();
        });

        assertThat(size).isEqualTo(7);
        assertThat(ids(orders.query())).containsExactly(2L, 3L, 4L, 5L, 6L, 1L, 7L);
    }

    @Test
    void anExceptionRollsEverythingBackAndPassesThrough() {
        Error failure = new OutOfMemoryError("the caller's");

        assertThatThrownBy(() -> orders.write(tx -> {
                    tx.upsert(Order.of(2));
                    tx.clear();
                    tx.insert(Order.of(7));
                    throw failure;
                }))
                .isSameAs(failure);

        assertUnchanged();
        assertThat(orders.findBy("id", 7)).isEmpty();
        orders.insert(Order.of(7));
    }

    @Test
    void aFailedOperationDoomsItEvenIfCaught() {
        List<Consumer<Transaction<Order>>> failures = List.of(
                tx -> tx.insert(Order.of(1)),
                tx -> tx.query().update(Map.of("nothing", 1)),
                tx -> tx.query().update(col(Order::amount).to(-1)),
                tx -> tx.deleteBy("country", "DE"),
                tx -> tx.insertMany(null),
                tx -> tx.where(col("status").eq("NOPE")).delete(),
                tx -> tx.updateBy("id", 1L, (Assignment<Order>) null),
                tx -> tx.findBy("country", "DE"),
                tx -> tx.query().sum("country"),
                tx -> tx.query().groupBy("nothing"),
                tx -> tx.query().select("id").limit(-1),
                tx -> tx.query()
                        .filter(order -> List.of().get(0) == null)
                        .iterator()
                        .next(),
                tx -> tx.replaceAll(List.of(Order.of(1), Order.of(1))));

        for (Consumer<Transaction<Order>> failure : failures) {
            assertRefused(
                    ErrorCode.TRANSACTION_FAILED,
                    () -> orders.write(tx -> {
                        tx.insert(Order.of(7));
                        assertThatThrownBy(() -> failure.accept(tx)).isInstanceOf(RuntimeException.class);
                        assertRefused(ErrorCode.TRANSACTION_FAILED, tx::size);
                        assertRefused(ErrorCode.TRANSACTION_FAILED, () -> tx.insert(Order.of(8)));
                    }));
            assertUnchanged();
        }
    }

    @Test
    void itAndItsQueriesExpireWithIt() {
        List<Runnable> later = orders.writeAndGet(tx -> {
            Query<Order> query = tx.query();
            Iterator<Order> iterator = query.iterator();
            Stream<Order> stream = query.orderBy("amount").stream();
            Results<Row> selected = query.select("id");
            GroupQuery<Order> groups = query.groupBy("status");
            return List.of(
                    tx::size,
                    tx::clear,
                    () -> tx.insert(Order.of(7)),
                    () -> tx.findBy("id", 1),
                    query::count,
                    query::delete,
                    query::explain,
                    iterator::next,
                    () -> stream.forEach(order -> {}),
                    selected::list,
                    groups::list);
        });

        later.forEach(use -> assertRefused(ErrorCode.TRANSACTION_EXPIRED, use::run));
        assertUnchanged();
    }

    @Test
    void itBelongsToItsThread() {
        orders.write(tx -> CompletableFuture.runAsync(
                        () -> assertRefused(ErrorCode.TRANSACTION_EXPIRED, () -> tx.insert(Order.of(7))),
                        task -> new Thread(task).start())
                .join());

        assertUnchanged();
    }

    @Test
    @Tag("edges")
    void aLoopInsideItStaysOnTheVersionThatItOpened() {
        List<Order> seen = new ArrayList<>();

        orders.write(tx -> {
            tx.query().update(col(Order::amount).to(1), col(Order::country).to("IT"));
            for (Order order : tx.query()) {
                seen.add(order);
                tx.query().update(col(Order::amount).to(2), col(Order::country).to(null));
                tx.deleteBy("id", order.id() + 1);
                tx.insert(Order.of(order.id() + 100));
            }
        });

        assertThat(seen).hasSize(6).allMatch(order -> order.amount() == 1 && "IT".equals(order.country()));
        assertThat(orders.size()).isEqualTo(7);
    }

    @Test
    void theTableItselfCannotBeWrittenMeanwhile() {
        List<Runnable> writes = List.of(
                () -> orders.insert(Order.of(7)),
                () -> orders.write(inner -> {}),
                () -> orders.createIndex("country"),
                () -> orders.dropSortedIndex("amount"),
                orders::clear);

        writes.forEach(write -> assertRefused(ErrorCode.REENTRANT_WRITE, () -> orders.write(tx -> write.run())));
        assertRefused(
                ErrorCode.REENTRANT_WRITE,
                () -> orders.write(tx -> tx.query().update(order -> {
                    tx.deleteBy("id", 6);
                    return order;
                })));
        assertUnchanged();
    }

    @Test
    void anotherTableCanBe() {
        ColTable<Order> archive = ColTable.of(Order.class);

        orders.write(tx -> {
            Query<Order> shipped = tx.where(col(Order::status).eq(Status.SHIPPED));
            archive.insertMany(shipped);
            shipped.delete();
        });

        assertThat(ids(archive.query())).containsExactly(4L);
        assertThat(orders.size()).isEqualTo(5);
    }
}
