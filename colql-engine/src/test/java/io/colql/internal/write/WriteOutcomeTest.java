package io.colql.internal.write;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.IndexState;
import io.colql.NumberColumn;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.internal.rebuild.HookedClock;
import io.colql.internal.rebuild.OtherThread;
import io.colql.internal.storage.Layout;
import io.colql.internal.table.Invariants;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A write throws if and only if it changed nothing, whatever happens to its thread. */
@Tag("edges")
class WriteOutcomeTest {
    record Account(@UniqueIndex long id, @SortedIndex long balance, String owner) {}

    private static final NumberColumn<Account, Long, Long> ID = col(Account::id);
    private static final NumberColumn<Account, Long, Long> BALANCE = col(Account::balance);

    private final HookedClock clock = new HookedClock();
    private final List<Account> rows = accounts(0, 1_000);
    private final ColTable<Account> table = ColTable.builder(Account.class)
            .clock(clock)
            .scanThreads(4)
            .onQuery(info -> {})
            .build();

    private static List<Account> accounts(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> new Account(id, id, "owner" + id))
                .toList();
    }

    @BeforeEach
    void load() {
        table.replaceAll(rows);
    }

    @AfterEach
    void isStillSoundAndWritable() {
        Thread.interrupted();
        OtherThread.start(() -> table.insert(new Account(-1, -1, "last"))).join();
        Invariants.check(table);
    }

    @Test
    void aWriteWhoseReportRunsOutOfMemoryHasStillSucceeded() {
        UnaryOperator<Account> renameAndFillTheHeap = account -> {
            clock.runOutOfMemoryOnNextReading();
            return new Account(account.id(), account.balance(), "renamed");
        };
        assertThat(table.updateBy(ID, 1L, renameAndFillTheHeap)).isEqualTo(1);
        assertThat(clock.isArmed()).isFalse();
        assertThat(table.where(ID.eq(2)).update(renameAndFillTheHeap)).isEqualTo(1);
        assertThat(clock.isArmed()).isFalse();
        assertThat(table.where(col(Account::owner).eq("renamed")).count()).isEqualTo(2);
    }

    @Test
    void anIndexThatCouldNotBeSetUpIsNotThere() {
        clock.runOutOfMemoryOnNextReading();
        assertThatThrownBy(() -> table.createIndex("owner")).isInstanceOf(OutOfMemoryError.class);
        assertThat(table.diagnostics().index("equality:owner")).isEmpty();
    }

    @Test
    void anErrorInMidWriteLeavesNothing() {
        Iterable<Account> failing = () -> accounts(1_000, 3_000).stream()
                .map(account -> {
                    if (account.id() == 2_900) {
                        throw new StackOverflowError();
                    }
                    return account;
                })
                .iterator();
        List<Function<Iterable<Account>, Long>> writes =
                List.of(table::insertMany, table::upsertMany, table::replaceAll);
        for (Function<Iterable<Account>, Long> write : writes) {
            assertThatThrownBy(() -> write.apply(failing)).isInstanceOf(StackOverflowError.class);
            assertThat(table.query().list()).isEqualTo(rows);
            Invariants.check(table);
        }
        assertThat(table.insertMany(accounts(1_000, 3_000))).isEqualTo(2_000);
    }

    @Test
    void anInterruptedCallerIsServedAndStaysInterrupted() {
        int size = 3 * Layout.SEGMENT_PAGES * Layout.PAGE_ROWS / 2;
        Thread.currentThread().interrupt();
        table.replaceAll(LongStream.range(0, size)
                .mapToObj(id -> new Account(id, id, null))
                .toList());
        assertThat(table.query().update(BALANCE.to(2))).isEqualTo(size);
        assertThat(table.query().sum(BALANCE)).isEqualTo(2L * size);
        table.rebuildIndexes();
        table.where(ID.gte(10)).delete();
        table.createIndex("owner");

        assertThat(table.where(BALANCE.eq(2)).count()).isEqualTo(10);
        assertThat(table.diagnostics().indexes()).allMatch(index -> index.state() == IndexState.FRESH);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aWriterInterruptedWhileItWaitsStillTakesItsTurn() {
        AtomicBoolean stillInterrupted = new AtomicBoolean();
        table.writeAndGet(transaction -> {
                    transaction.updateBy(ID, 1L, BALANCE.to(10));
                    OtherThread<?> waiting = OtherThread.start(() -> {
                                table.updateBy(ID, 1L, account -> new Account(1, account.balance() * 2, null));
                                stillInterrupted.set(Thread.interrupted());
                            })
                            .awaitBlocked();
                    waiting.interrupt();
                    return waiting;
                })
                .join();
        assertThat(table.findBy(ID, 1L)).contains(new Account(1, 20, null));
        assertThat(stillInterrupted).isTrue();
    }

    @Test
    void aCallerThatGivesUpOnAnInterruptLeavesNothing() {
        CancellationException cancelled = new CancellationException();
        assertThatThrownBy(() -> table.write(transaction -> {
                    transaction.where(ID.lt(900)).delete();
                    Thread.currentThread().interrupt();
                    transaction.insertMany(accounts(0, 500));
                    throw cancelled;
                }))
                .isSameAs(cancelled);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(table.query().list()).isEqualTo(rows);
    }
}
