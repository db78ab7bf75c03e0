package io.colql.internal.table;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.NumberColumn;
import io.colql.Query;
import io.colql.ScanType;
import io.colql.SortedIndex;
import io.colql.TableView;
import io.colql.TextColumn;
import io.colql.UniqueIndex;
import io.colql.internal.storage.Layout;
import io.colql.testing.ManualClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Writers move value between rows on real threads, through rebuilds, compactions, rollbacks and reloads. Readers check
 * that the total never varies, and that every index agrees with a scan of the same version.
 */
@Tag("edges")
class TransferStressTest {
    record Account(
            @UniqueIndex long id,
            @SortedIndex long balance,
            @EqualityIndex String branch) {}

    private static final long OPENING_BALANCE = 1_000;
    private static final NumberColumn<Account, Long, Long> ID = col(Account::id);
    private static final NumberColumn<Account, Long, Long> BALANCE = col(Account::balance);
    private static final TextColumn<Account> BRANCH = col(Account::branch);

    private final Map<IndexEvent.Type, Integer> events = new ConcurrentHashMap<>();
    private final Set<ScanType> scanTypes = ConcurrentHashMap.newKeySet();
    private final AtomicLong checks = new AtomicLong();
    private volatile boolean stop;
    private ColTable<Account> table;
    private int accounts;

    @ParameterizedTest
    @EnumSource
    void theTotalAndTheIndexesHold(IndexingPolicy.Mode mode) throws Exception {
        run(mode, 1_000, 600);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void theyHoldForLonger(IndexingPolicy.Mode mode) throws Exception {
        run(mode, Math.max(2_000, 5 * Layout.PAGE_ROWS), 30_000);
    }

    private void run(IndexingPolicy.Mode mode, int size, int writes) throws Exception {
        ExecutorService rebuilds = Executors.newFixedThreadPool(2);
        ExecutorService callers = Executors.newCachedThreadPool();
        accounts = size;
        table = ColTable.builder(Account.class)
                .indexing(IndexingPolicy.defaults().withMode(mode).withBackgroundThresholdRows(size / 2))
                .executor(rebuilds)
                .clock(new ManualClock())
                .scanThreads(3)
                .onIndexEvent(event -> events.merge(event.type(), 1, Integer::sum))
                .onQuery(info -> scanTypes.add(info.scanType()))
                .build();
        reload();
        try {
            List<Future<?>> running = new ArrayList<>();
            for (int seed = 0; seed < 2; seed++) {
                running.add(callers.submit(repeating(seed, Integer.MAX_VALUE, this::check)));
            }
            List<Future<?>> writers = List.of(
                    callers.submit(repeating(2, writes, this::write)),
                    callers.submit(repeating(3, writes, this::write)));
            for (Future<?> writer : writers) {
                writer.get(10, TimeUnit.MINUTES);
            }
            stop = true;
            for (Future<?> reader : running) {
                reader.get(1, TimeUnit.MINUTES);
            }
            table.rebuildIndexes();
            check(new SplittableRandom(4));
        } finally {
            stop = true;
            callers.shutdownNow();
            rebuilds.shutdownNow();
        }
        Invariants.check(table);
        System.out.println(
                mode + ": " + checks + " checks, epoch " + table.diagnostics().epoch() + ", " + events);
        assertThat(table.diagnostics().indexes()).allMatch(index -> index.state() == IndexState.FRESH);
        assertThat(events).containsKey(IndexEvent.Type.APPLIED).doesNotContainKey(IndexEvent.Type.FAILED);
        assertThat(table.diagnostics().epoch()).isGreaterThan(3);
        assertThat(scanTypes).containsExactlyInAnyOrder(ScanType.values());
    }

    private Runnable repeating(long seed, int times, Consumer<SplittableRandom> action) {
        return () -> {
            SplittableRandom random = new SplittableRandom(seed);
            for (int i = 0; i < times && !stop; i++) {
                action.accept(random);
            }
        };
    }

    private void reload() {
        table.replaceAll(LongStream.range(0, accounts)
                .mapToObj(id -> new Account(id, OPENING_BALANCE + (id % 2 == 0 ? id : 1 - id), "branch" + id / 8))
                .toList());
    }

    private void write(SplittableRandom random) {
        int choice = random.nextInt(400);
        long from = random.nextInt(accounts);
        if (choice == 0) {
            reload();
        } else if (choice == 1) {
            table.dropSortedIndex(BALANCE);
            table.createSortedIndex(BALANCE);
        } else if (choice == 2) {
            table.rebuildIndexes();
        } else if (choice < 5) {
            table.query().update(account -> plus(account, account.id() % 2 == 0 ? 1 : -1));
        } else if (choice < 15) {
            table.write(transaction -> {
                Query<Account> moved = transaction.where(ID.between(from, from + accounts / 10));
                List<Account> rows = moved.list();
                moved.delete();
                transaction.insertMany(rows);
            });
        } else if (choice < 60) {
            assertThatThrownBy(() -> table.write(transaction -> {
                        transaction.updateBy(ID, from, account -> plus(account, 1));
                        transaction.insert(new Account(-1 - from, 5, "never" + from));
                        transaction.insert(new Account(from, 5, null));
                    }))
                    .hasMessageContaining("unique");
        } else {
            transfer(from, random.nextInt(accounts), random.nextInt(500));
        }
    }

    private void transfer(long from, long to, long amount) {
        table.write(transaction -> {
            transaction.updateBy(ID, from, account -> plus(account, -amount));
            Account credit = new Account(to, amount, "branch" + (from * to));
            transaction.upsertBy(ID, credit, (held, given) -> plus(given, held.balance()));
            // Its reads are patched for certain, however quick the rebuilds are.
            transaction.where(BALANCE.eq(amount)).count();
        });
    }

    private static Account plus(Account account, long amount) {
        return new Account(account.id(), account.balance() + amount, account.branch());
    }

    private void check(SplittableRandom random) {
        assertThat(table.query().sum(BALANCE)).isEqualTo(accounts * OPENING_BALANCE);
        assertThat(table.where(BALANCE.gt(Long.MIN_VALUE)).count()).isEqualTo(accounts);
        assertThat(table.findBy(ID, -1 - random.nextLong(accounts))).isEmpty();

        TableView<Account> view = table.snapshot();
        List<Account> all = view.query().list();
        for (int i = 0; i < 10; i++) {
            Account one = all.get(random.nextInt(accounts));
            assertThat(view.findBy(ID, one.id())).contains(one);
            assertThat(view.where(BRANCH.eq(one.branch())).list())
                    .isEqualTo(all.stream()
                            .filter(account -> account.branch().equals(one.branch()))
                            .toList());
            assertThat(view.where(BALANCE.between(one.balance(), one.balance() + 8))
                            .orderBy(BALANCE.desc())
                            .list())
                    .isEqualTo(all.stream()
                            .filter(account ->
                                    account.balance() >= one.balance() && account.balance() <= one.balance() + 8)
                            .sorted(Comparator.comparing(Account::balance).reversed())
                            .toList());
        }
        checks.incrementAndGet();
    }
}
