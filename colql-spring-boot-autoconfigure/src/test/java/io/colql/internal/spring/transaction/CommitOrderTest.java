package io.colql.internal.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Transactions on a real database, whose commits a test holds up. Subclasses run them through JPA. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommitOrderTest {
    record Counter(@PrimaryKey int id, int hits) {}

    /** What this thread does after its next commit has reached the database, and before Spring hears of that. */
    private static final ThreadLocal<Runnable> ON_COMMIT = new ThreadLocal<>();

    final DriverManagerDataSource database =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=50000") {
                @Override
                public Connection getConnection() throws SQLException {
                    return withCommitHook(super.getConnection());
                }
            };
    final JdbcTemplate sql = new JdbcTemplate(database);
    final ColTable<Counter> counters = ColTable.of(Counter.class);
    private final List<ColTable<?>> inDoubt = new CopyOnWriteArrayList<>();
    private WriteOrder order = new WriteOrder(Duration.ofHours(1), inDoubt::add);
    PlatformTransactionManager manager;

    PlatformTransactionManager newManager() {
        return new DataSourceTransactionManager(database);
    }

    /** Sets a row's value, perhaps only at the commit. */
    void set(int id, int hits) {
        sql.update("update counters set hits = ? where id = ?", hits, id);
    }

    @BeforeEach
    void start() {
        sql.execute("create table counters (id int primary key, hits int check hits >= 0)");
        sql.execute("insert into counters values (1, 0), (2, 0)");
        counters.insertMany(List.of(new Counter(1, 0), new Counter(2, 0)));
        manager = newManager();
    }

    @AfterEach
    void stop() {
        sql.execute("drop all objects");
    }

    private Connection withCommitHook(Connection real) {
        ProxyFactory proxy = new ProxyFactory(Connection.class, (MethodInterceptor) call -> {
            Object result = call.proceed();
            Runnable hook = ON_COMMIT.get();
            if (hook != null && call.getMethod().getName().equals("commit")) {
                ON_COMMIT.remove();
                hook.run();
            }
            return result;
        });
        proxy.setTarget(real);
        return (Connection) proxy.getProxy();
    }

    void mirror(int id, int hits) {
        Transactions.afterCommit(order, counters, () -> counters.upsert(new Counter(id, hits)));
    }

    void change(int id, int hits) {
        set(id, hits);
        mirror(id, hits);
    }

    void transact(Runnable body) {
        transact(manager, body);
    }

    static void transact(PlatformTransactionManager manager, Runnable body) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        template.executeWithoutResult(status -> body.run());
    }

    static CompletableFuture<Void> inThread(Runnable task) {
        return CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start());
    }

    static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(50))
                .until(condition);
    }

    /** A transaction that the database has committed, and whose thread has yet to hear of that. */
    static final class Held {
        private final CompletableFuture<Void> committed = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();
        private final CompletableFuture<Void> done;

        Held(Runnable transaction) {
            done = inThread(() -> {
                holdNextCommit();
                transaction.run();
            });
            CompletableFuture.anyOf(committed, done).join();
        }

        private void holdNextCommit() {
            ON_COMMIT.set(() -> {
                committed.complete(null);
                released.orTimeout(1, TimeUnit.MINUTES).join();
            });
        }

        void release() {
            released.complete(null);
            done.join();
        }
    }

    /** Runs a second transaction as far as it goes while the first is held, and then lets both end. */
    void race(Runnable first, Runnable second) {
        Held held = new Held(first);
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture<Void> later = inThread(() -> {
            thread.complete(Thread.currentThread());
            second.run();
        });
        until(() -> later.isDone() || thread.join().getState() == Thread.State.TIMED_WAITING);
        held.release();
        later.join();
    }

    void assertBothHold(int first, int second) {
        assertThat(sql.queryForList("select hits from counters order by id", Integer.class))
                .containsExactly(first, second);
        assertThat(counters.query().list()).containsExactly(new Counter(1, first), new Counter(2, second));
        assertThat(inDoubt).isEmpty();
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @Test
    void theLaterCommitWritesLaterThoughItsThreadIsQuicker() {
        race(() -> transact(() -> change(1, 1)), () -> transact(() -> change(1, 2)));

        assertBothHold(2, 0);
    }

    @Test
    void soDoesAWriteOutsideAnyTransaction() {
        race(() -> transact(() -> change(1, 1)), () -> {
            sql.update("update counters set hits = 2 where id = 1");
            mirror(1, 2);
        });

        assertBothHold(2, 0);
    }

    @Test
    void aTransactionThatWaitsForARowComesAfterItsHolderAndHoldsUpNoOther() {
        CompletableFuture<CompletableFuture<Void>> waiter = new CompletableFuture<>();
        transact(() -> {
            sql.update("update counters set hits = 1 where id = 1");
            waiter.complete(inThread(() -> transact(() -> {
                mirror(1, 2);
                set(1, 2);
            })));
            until(() -> !sql.queryForList("select 1 from information_schema.sessions where blocker_id is not null")
                    .isEmpty());
            transact(() -> change(2, 5));
            assertThat(counters.findByKey(2)).contains(new Counter(2, 5));
            mirror(1, 1);
        });
        waiter.join().join();

        assertBothHold(2, 5);
    }

    @Test
    void anotherCallbackMayRunANewTransactionOnTheSameRow() {
        transact(() -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    transact(() -> change(1, 2));
                }
            });
            change(1, 1);
        });

        assertBothHold(2, 0);
    }

    @Test
    void aTransactionThatFailsLeavesNoPlaceBehind() {
        TransactionTemplate expired = new TransactionTemplate(manager);
        expired.setTimeout(0);

        assertThatExceptionOfType(TransactionTimedOutException.class)
                .isThrownBy(() -> expired.executeWithoutResult(status -> {
                    mirror(2, 7);
                    sql.update("update counters set hits = 7 where id = 2");
                }));
        assertThatExceptionOfType(DataAccessException.class)
                .isThrownBy(() -> transact(() -> {
                    mirror(2, -1);
                    set(2, -1);
                }));
        inThread(() -> transact(() -> change(1, 1))).join();

        assertBothHold(1, 0);
    }

    @Test
    void aCommitThatHangsIsOvertakenAndPutsItsTableInDoubtIfItEnds() {
        order = new WriteOrder(Duration.ofMillis(1), inDoubt::add);
        Held hanging = new Held(() -> transact(() -> change(1, 1)));

        transact(() -> change(2, 2));

        assertThat(counters.query().list()).containsExactly(new Counter(1, 0), new Counter(2, 2));
        assertThat(inDoubt).isEmpty();
        hanging.release();
        assertThat(inDoubt).containsExactly(counters);
        assertThat(counters.findByKey(1)).contains(new Counter(1, 1));
    }

    @Test
    void aSlowCommitHoldsUpNoOtherTable() {
        ColTable<Counter> others = ColTable.of(Counter.class);
        Held slow = new Held(() -> transact(() -> change(1, 1)));

        transact(() -> Transactions.afterCommit(order, others, () -> others.insert(new Counter(9, 9))));

        assertThat(others.size()).isOne();
        slow.release();
        assertBothHold(1, 0);
    }

    @Test
    void threadsThatRaiseOneCounterWriteEachValueInOrder() {
        ColTable<Counter> others = ColTable.of(Counter.class);
        List<Integer> written = new CopyOnWriteArrayList<>();
        TransactionTemplate template = new TransactionTemplate(manager);

        IntStream.range(0, 4)
                .mapToObj(Random::new)
                .map(random -> inThread(() -> {
                    for (int round = 0; round < 25; round++) {
                        template.executeWithoutResult(status -> {
                            int hits = sql.queryForObject(
                                    "select hits + 1 from counters where id = 1 for update", int.class);
                            if (random.nextBoolean()) {
                                Transactions.afterCommit(order, others, () -> others.upsert(new Counter(1, hits)));
                            }
                            change(1, hits);
                            Transactions.afterCommit(order, counters, () -> written.add(hits));
                            if (random.nextInt(5) == 0) {
                                status.setRollbackOnly();
                            }
                        });
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(written).hasSizeGreaterThan(50).isSorted().doesNotHaveDuplicates();
        assertBothHold(written.size(), 0);
    }
}
