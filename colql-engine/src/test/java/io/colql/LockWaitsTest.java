package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.report.QueryReport;
import io.colql.internal.report.WaitListener;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Publisher;
import io.colql.testing.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A write that is slow because of another writer must say so, whichever method it is. */
@Timeout(60)
class LockWaitsTest {
    private static final Duration WAIT = Duration.ofSeconds(3);

    record Item(@PrimaryKey int id, int stock) {}

    record Heard(String operation, long nanos, long waitedNanos) {}

    record Case(String operation, Consumer<ColTable<Item>> write) {}

    private final ManualClock clock = new ManualClock();
    private final List<Heard> heard = new CopyOnWriteArrayList<>();
    private final ColTable<Item> items = ColTable.builder(Item.class)
            .clock(clock)
            .onQuery(new WaitListener() {
                @Override
                public void onQuery(QueryInfo info) {
                    onWait(info.operation(), info.duration().toNanos(), ((QueryReport) info).waitedNanos());
                }

                @Override
                public void onWait(String operation, long nanos, long waitedNanos) {
                    heard.add(new Heard(operation, nanos, waitedNanos));
                }
            })
            .build();

    static Stream<Case> writes() {
        Item item = new Item(2, 0);
        return Stream.of(
                new Case(
                        "updateByKey",
                        items -> items.updateByKey(1, col(Item::stock).to(1))),
                new Case("deleteBy", items -> items.deleteBy(col(Item::id), 1)),
                new Case("delete", items -> items.where(col(Item::stock).eq(0)).delete()),
                new Case("insert", items -> items.insert(item)),
                new Case("upsert", items -> items.upsert(item)),
                new Case("upsertBy", items -> items.upsertBy(col(Item::id), item, (old, given) -> given)),
                new Case("replaceAll", items -> items.replaceAll(List.of(item))),
                new Case("write", items -> items.write(tx -> tx.insert(item))),
                new Case(
                        "write",
                        items -> Tables.write(
                                List.of(ColTable.of(Item.class), items),
                                tx -> tx.of(items).insert(item))));
    }

    @BeforeEach
    void fill() {
        items.insert(new Item(1, 0));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteReportsItsWaitForTheTable(Case write) throws InterruptedException {
        behindTheLockOf(items, () -> write.write().accept(items));

        assertThat(heard).containsExactly(new Heard(write.operation(), WAIT.toNanos(), WAIT.toNanos()));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteThatFindsTheLockFreeReportsNoWait(Case write) {
        write.write().accept(items);

        assertThat(heard).noneMatch(report -> report.operation().matches("insert|upsert.*|replaceAll|write"));
        assertThat(heard).allMatch(report -> report.waitedNanos() == 0);
    }

    @Test
    void aWriteReportsItsWaitForAViewThatAnotherTableShares() throws InterruptedException {
        ColTable<Item> others = ColTable.of(Item.class);
        ColTable<Row> view = items.query()
                .select(
                        col(Item::id),
                        lookup(col(Item::id), others, col(Item::stock)).as("other"))
                .materialize("joined");

        behindTheLockOf(view, () -> items.deleteByKey(1));

        assertThat(heard).containsExactly(new Heard("deleteByKey", WAIT.toNanos(), WAIT.toNanos()));
    }

    private void behindTheLockOf(ColTable<?> table, Runnable write) throws InterruptedException {
        Publisher lock = TableAccess.of(table).writer().publisher();
        Thread writer = new Thread(write);
        lock.lock();
        try {
            writer.start();
            while (writer.isAlive() && writer.getState() != Thread.State.WAITING) {
                writer.join(1);
            }
            clock.advance(WAIT);
        } finally {
            lock.unlock();
        }
        writer.join();
    }
}
