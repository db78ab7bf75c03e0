package io.colql.internal.live;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Change;
import io.colql.Changes;
import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Query;
import io.colql.SortedIndex;
import io.colql.Subscription;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Daemons;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import io.colql.testing.ManualExecutor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("edges")
class ChangesTest {
    record Order(@PrimaryKey int id, @SortedIndex int amount, String note) {}

    private final ManualExecutor executor = new ManualExecutor();
    private final ColTable<Order> orders = ColTable.of(Order.class);
    private final List<Changes<Order>> heard = new ArrayList<>();

    @Test
    void eachCommitComesOnceWithItsNetChanges() {
        orders.insertMany(List.of(new Order(1, 10, "a"), new Order(2, 20, "b"), new Order(3, 30, "c")));
        Subscription subscription = orders.onChange(executor, heard::add);
        orders.write(transaction -> {
            transaction.insert(new Order(4, 40, "d"));
            transaction.updateByKey(1, col(Order::amount).to(11));
            transaction.updateByKey(3, col(Order::note).to("changed"));
            transaction.updateByKey(3, col(Order::note).to("c"));
            transaction.deleteByKey(2);
        });
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> orders.insert(new Order(1, 0, "")));
        orders.replaceAll(List.of(new Order(9, 90, null)));
        executor.runAll();
        orders.clear();
        subscription.close();
        executor.runAll();

        assertThat(heard).map(Changes::toString).containsExactly("commit 2: 3 changes", "commit 3: a reset to 1 rows");
        assertThat(heard.get(0))
                .map(Change::before)
                .containsExactly(new Order(2, 20, "b"), new Order(1, 10, "a"), null);
        assertThat(heard.get(0)).map(Change::after).containsExactly(null, new Order(1, 11, "a"), new Order(4, 40, "d"));
        assertThat(heard.get(0).view().size()).isEqualTo(3);
        assertThat(heard.get(1)).map(Change::after).containsExactly(new Order(9, 90, null));
    }

    static Stream<Function<ColTable<Order>, Query<Order>>> queries() {
        return Stream.of(
                ColTable::query,
                table -> table.where(col(Order::amount).gt(50)),
                table -> table.where(col(Order::note).startsWith("n1")).filter(order -> order.id() % 2 == 0),
                table -> table.query()
                        .orderBy(col(Order::amount).desc())
                        .offset(2)
                        .limit(10));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aMirrorOfAWatchEqualsItsQueryAfterEveryCommit(Function<ColTable<Order>, Query<Order>> queryOf) {
        SplittableRandom random = new SplittableRandom(1);
        Supplier<List<Order>> some = () -> Stream.generate(
                        () -> new Order(random.nextInt(400), random.nextInt(100), "n" + random.nextInt(30)))
                .limit(1L + random.nextInt(60))
                .toList();
        orders.upsertMany(some.get());
        Set<Order> mirror = new HashSet<>();
        List<Change<Order>> unfounded = new ArrayList<>();
        queryOf.apply(orders).watch(executor, changes -> {
            if (changes.isReset()) {
                mirror.clear();
            }
            for (Change<Order> change : changes) {
                if ((change.before() != null && !mirror.remove(change.before()))
                        || (change.after() != null && !mirror.add(change.after()))) {
                    unfounded.add(change);
                }
            }
        });
        for (int step = 0; step < 200; step++) {
            orders.write(transaction -> {
                if (random.nextInt(40) == 0) {
                    transaction.clear();
                }
                transaction.upsertMany(some.get());
                transaction.where(col(Order::amount).lt(random.nextInt(40))).delete();
            });
            if (step % 3 == 0) {
                executor.runAll();
                assertThat(mirror)
                        .containsExactlyInAnyOrderElementsOf(
                                queryOf.apply(orders).list());
            }
        }

        assertThat(unfounded).isEmpty();
        assertThat(orders.diagnostics().epoch()).as("compactions and resets").isGreaterThan(5);
    }

    @Test
    void aWatchIsSilentAboutOtherRows() {
        orders.where(col(Order::amount).gt(100)).watch(executor, heard::add);
        orders.insert(new Order(1, 1, ""));
        orders.updateByKey(1, col(Order::amount).to(101));
        executor.runAll();

        assertThat(heard).map(Changes::toString).containsExactly("commit 0: a reset to 0 rows", "commit 2: 1 changes");
        assertThat(heard.get(1)).singleElement().extracting(Change::before).isNull();
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> orders.write(transaction -> transaction.query().watch(heard::add)));
    }

    @Test
    void aListenerFarBehindGetsAResetAndGoesOn() {
        List<Commit> commits = new ArrayList<>();
        Writer<?> writer = TableAccess.of(orders).writer();
        new Delivery(writer, writer.publisher(), executor, 10_000, notice -> commits.add(notice.commit())).subscribe();
        IntStream.range(0, 100).forEach(id -> orders.insert(new Order(id, id, "")));
        executor.runAll();

        assertThat(commits).hasSizeLessThan(10);
        assertThat(commits.get(0).isReset()).isTrue();
        assertThat(commits.stream().flatMapToInt(commit -> IntStream.of(commit.appendedRows())))
                .containsExactlyElementsOf(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void aListenerRunsOffTheLockMayWriteAndSurvivesItsOwnFailure() throws InterruptedException {
        BlockingQueue<Long> numbers = new LinkedBlockingQueue<>();
        orders.onChange(Runnable::run, changes -> {
            numbers.add(changes.number());
            if (changes.number() == 1) {
                orders.insert(new Order(2, 0, "by the listener"));
                throw new IllegalStateException();
            }
        });

        orders.insert(new Order(1, 0, ""));

        assertThat(numbers.poll(30, TimeUnit.SECONDS)).isEqualTo(1);
        assertThat(numbers.poll(30, TimeUnit.SECONDS)).isEqualTo(2);
    }

    @Test
    void whatAnExecutorRefusedIsOfferedAgain() throws InterruptedException {
        AtomicBoolean full = new AtomicBoolean(true);
        BlockingQueue<Long> numbers = new LinkedBlockingQueue<>();
        orders.onChange(
                task -> {
                    if (full.getAndSet(false)) {
                        throw new RejectedExecutionException();
                    }
                    task.run();
                },
                changes -> numbers.add(changes.number()));

        orders.insert(new Order(1, 0, ""));

        assertThat(numbers.poll(30, TimeUnit.SECONDS)).isEqualTo(1);
    }

    @Test
    void aWatchWhoseCallbackThrewStartsAgain() {
        orders.query().filter(order -> 10 / order.amount() > 0).watch(executor, heard::add);
        orders.insertMany(List.of(new Order(1, 1, ""), new Order(2, 0, "")));
        orders.deleteByKey(2);
        executor.runAll();

        assertThat(heard)
                .map(Changes::toString)
                .containsExactly(
                        "commit 0: a reset to 0 rows", "commit 1: the query failed", "commit 2: a reset to 1 rows");
        assertThat(heard.get(1).failure()).containsInstanceOf(ArithmeticException.class);
    }

    @Test
    void aWatchWhoseCallbackThrewAnErrorHearsOfItAndStartsAgain() {
        Error broken = new AssertionError("secret");
        Query<Order> query = orders.query().filter(order -> {
            if (order.amount() == 0) {
                throw broken;
            }
            return true;
        });
        query.watch(executor, heard::add);
        orders.insertMany(List.of(new Order(1, 1, ""), new Order(2, 0, "")));
        orders.deleteByKey(2);
        executor.runAll();

        assertThat(heard)
                .map(Changes::toString)
                .containsExactly(
                        "commit 0: a reset to 0 rows", "commit 1: the query failed", "commit 2: a reset to 1 rows");
        assertThat(heard.get(1).failure().orElseThrow()).hasCause(broken).hasMessageNotContaining("secret");
    }

    static Stream<Function<ColTable<Order>, Query<Order>>> overflowingQueries() {
        var huge = col(Order::amount).times(Long.MAX_VALUE / 10);
        return Stream.of(
                table -> table.where(huge.gt(0L)),
                table -> table.query().orderBy(huge),
                table -> table.where(huge.gt(0L)).limit(5));
    }

    @ParameterizedTest
    @MethodSource("overflowingQueries")
    void aWatchTellsOfAnOverflowOnceAndRecovers(Function<ColTable<Order>, Query<Order>> queryOf) {
        List<Changes<Order>> begunMeanwhile = new ArrayList<>();
        orders.insert(new Order(1, 1, ""));
        queryOf.apply(orders).watch(executor, heard::add);
        orders.updateByKey(1, col(Order::amount).to(11));
        queryOf.apply(orders).watch(executor, begunMeanwhile::add);
        orders.insert(new Order(2, 2, ""));
        orders.updateByKey(1, col(Order::amount).to(3));
        executor.runAll();

        List<String> expected =
                List.of("commit 1: a reset to 1 rows", "commit 2: the query failed", "commit 4: a reset to 2 rows");
        assertThat(heard).map(Changes::toString).isEqualTo(expected);
        assertThat(begunMeanwhile).map(Changes::toString).isEqualTo(expected.subList(1, 3));
        assertRefused(ErrorCode.OVERFLOW, heard.get(1)::iterator)
                .isSameAs(heard.get(1).failure().orElseThrow());
        assertThat(heard.get(2).failure()).isEmpty();
    }

    @Test
    void aWatchBehindARowThatIsCompactedAwayFailsAsItsQueryDoes() {
        orders.insertMany(IntStream.range(0, 200)
                .mapToObj(id -> new Order(id, id / 100, ""))
                .toList());
        Query<Order> rest = orders.query().orderBy("amount").after(new Order(79, 0, ""));
        rest.watch(executor, heard::add);
        orders.where(col(Order::id).between(10, 79)).delete();
        orders.insert(new Order(200, 1, ""));
        assertRefused(ErrorCode.INVALID_QUERY, rest::list);
        orders.where(col(Order::amount).eq(0)).delete();
        executor.runAll();

        assertThat(heard)
                .map(Changes::toString)
                .containsExactly(
                        "commit 1: a reset to 120 rows", "commit 3: the query failed", "commit 4: a reset to 101 rows");
        assertThat(heard.get(2)).map(Change::after).isEqualTo(rest.list());
    }

    @Test
    void aWatchStartsAgainWhenACompactionMayHaveMovedItsPlace() {
        orders.insertMany(
                IntStream.range(0, 200).mapToObj(id -> new Order(id, 0, "")).toList());
        Query<Order> rest = orders.query().orderBy("amount").after(new Order(79, 0, ""));
        rest.watch(executor, heard::add);
        orders.write(transaction -> {
            transaction.where(col(Order::id).between(10, 79)).delete();
            transaction.insert(new Order(79, 0, "again"));
        });
        orders.insert(new Order(200, 1, ""));
        executor.runAll();

        assertThat(heard).map(Changes::isReset).containsExactly(true, false, true);
        assertThat(heard.get(2)).map(Change::after).isEqualTo(rest.list());
    }

    @Test
    void slowListenersShareABoundedNumberOfThreads() throws InterruptedException {
        int listeners = 2_000;
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CountDownLatch begun = new CountDownLatch(Daemons.LISTENER_THREADS);
        Semaphore release = new Semaphore(0);
        CountDownLatch ended = new CountDownLatch(listeners);
        for (int i = 0; i < listeners; i++) {
            orders.onChange(changes -> {
                threads.add(Thread.currentThread());
                begun.countDown();
                release.acquireUninterruptibly();
                ended.countDown();
            });
        }

        orders.insert(new Order(1, 0, ""));
        boolean allBusy = begun.await(30, TimeUnit.SECONDS);
        release.release(listeners);

        assertThat(allBusy && ended.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(threads).hasSize(Daemons.LISTENER_THREADS);
    }
}
