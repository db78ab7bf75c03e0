package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.slots;
import static io.colql.feed.PostgresServer.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.feed.LedgerInstance.Account;
import io.colql.feed.LedgerInstance.Transfer;
import io.colql.source.Jdbc;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Three application JVMs follow a ledger under random writes, through one fault after another. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedFaultsTest {
    private static final long SEED = Long.getLong("colql.feeds.seed", 17);
    private static final int ROUNDS = Integer.getInteger("colql.feeds.rounds", 2);
    private static final int TRANSACTIONS_BETWEEN_STEPS = 100;

    private enum Fault {
        KILL_INSTANCE,
        CRASH_SERVER,
        CUT_STREAMS,
        CUT_OTHER_CONNECTIONS,
        ADD_OR_DROP_COLUMN,
        REWRITE_TABLE,
        TRUNCATE,
        REPUBLISH
    }

    private final Random random = new Random(SEED);
    private final List<Instance> instances = new ArrayList<>();
    private final List<Thread> writers = new ArrayList<>();
    private final ReadWriteLock writing = new ReentrantReadWriteLock(true);
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean finished;
    private boolean hasExtraColumn;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everyInstanceEqualsTheSourceAfterEachFault() throws Exception {
        PostgresServer.wipe();
        sql("""
                create table accounts (id bigserial primary key, balance int8 not null, note text not null);
                alter table accounts alter note set storage external;
                create table transfers (id bigserial primary key, amount int not null);
                insert into accounts (balance, note) select 0, '' from generate_series(1, 300);
                create publication colql for table accounts, transfers""");
        for (int i = 0; i < 3; i++) {
            instances.add(new Instance());
            Random own = new Random(random.nextLong());
            writers.add(new Thread(() -> write(own)));
            writers.get(i).start();
        }
        assertAllEqualTheSource("the start");

        for (int round = 0; round < ROUNDS; round++) {
            List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(faults, random);
            for (Fault fault : faults) {
                awaitWrites();
                cause(fault);
                assertAllEqualTheSource(fault + " in round " + round + " with seed " + SEED);
            }
        }
        for (Instance instance : instances) {
            instance.kill();
        }
        Await.until(() -> slots().isEmpty());
    }

    private void cause(Fault fault) throws Exception {
        String terminate =
                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where pid <> pg_backend_pid() and ";
        switch (fault) {
            case KILL_INSTANCE -> {
                instances.remove(random.nextInt(instances.size())).kill();
                Await.until(() -> slots().size() == 2);
                instances.add(new Instance());
            }
            case CRASH_SERVER -> PostgresServer.crashAndRestart();
            case CUT_STREAMS -> sql(terminate + "backend_type = 'walsender'");
            case CUT_OTHER_CONNECTIONS -> sql(terminate + "backend_type = 'client backend'");
            case ADD_OR_DROP_COLUMN -> {
                alter("alter table accounts " + (hasExtraColumn ? "drop extra" : "add extra float8 default random()"));
                hasExtraColumn = !hasExtraColumn;
            }
            case REWRITE_TABLE -> alter("alter table accounts alter balance type int8 using -balance");
            case TRUNCATE -> alter("truncate transfers");
            case REPUBLISH ->
                alter("drop publication colql; update accounts set balance = -balance;"
                        + " create publication colql for table accounts, transfers");
        }
    }

    /** Locks both tables first, in the writers' order, so that the change cannot lose a deadlock. */
    private static void alter(String change) {
        sql("begin; lock accounts, transfers; " + change + "; commit");
    }

    /** Lets the instances recover under writes, and then take more from their streams, before it stops the writers to compare. */
    private void assertAllEqualTheSource(String after) throws IOException {
        List<Long> appliedBefore = new ArrayList<>();
        for (Instance instance : instances) {
            instance.rows();
            appliedBefore.add(instance.applied);
        }
        awaitWrites();
        writing.writeLock().lock();
        try {
            ColTable<Account> accounts = ColTable.of(Account.class);
            ColTable<Transfer> transfers = ColTable.of(Transfer.class);
            Jdbc.from(database(), "select * from accounts").replaceRowsOf(accounts);
            Jdbc.from(database(), "select * from transfers").replaceRowsOf(transfers);
            List<String> expected = LedgerInstance.rowsOf(accounts.snapshot(), transfers.snapshot());
            for (int i = 0; i < instances.size(); i++) {
                assertThat(instances.get(i).rows()).as("after %s", after).isEqualTo(expected);
                assertThat(instances.get(i).applied)
                        .as("streamed after %s", after)
                        .isGreaterThan(appliedBefore.get(i));
            }
            Await.until(() -> slots().size() == instances.size());
        } finally {
            writing.writeLock().unlock();
        }
    }

    private void awaitWrites() {
        long target = commits.get() + TRANSACTIONS_BETWEEN_STEPS;
        Await.until(() -> commits.get() >= target);
    }

    private void write(Random own) {
        while (!finished) {
            try (Connection connection = database().getConnection()) {
                connection.setAutoCommit(false);
                while (!finished) {
                    writing.readLock().lock();
                    try {
                        transact(connection, own);
                    } finally {
                        writing.readLock().unlock();
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
                }
            } catch (SQLException cutOff) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    /** Changes two accounts in statements of their own, so that the sum is zero only at the end. */
    private void transact(Connection connection, Random own) throws SQLException {
        List<String> ids = sql(
                connection,
                "select id from accounts order by hashint8(id + " + own.nextInt(1 << 30)
                        + ") limit 2 for update skip locked");
        String first = " where id = " + ids.get(0);
        String second = " where id = " + ids.get(1);
        int amount = 1 + own.nextInt(1000);
        sql(connection, "update accounts set balance = balance - " + amount + first);
        sql(
                connection,
                switch (own.nextInt(8)) {
                    case 0 -> "update accounts set id = default" + first;
                    case 1 ->
                        "update accounts set note = repeat('" + amount + "', " + (own.nextInt(4) == 0 ? 3000 : 1) + ")"
                                + first;
                    case 2 ->
                        "with gone as (delete from accounts" + first + " returning balance)"
                                + " insert into accounts (balance, note) select balance, 'moved' from gone";
                    case 3 -> "savepoint s; delete from accounts" + second + "; rollback to s";
                    default -> "insert into transfers (amount) values (" + amount + ")";
                });
        if (own.nextInt(20) == 0) {
            connection.rollback();
        } else {
            sql(connection, "update accounts set balance = balance + " + amount + second);
            connection.commit();
            commits.incrementAndGet();
        }
    }

    @AfterEach
    void stop() throws InterruptedException {
        finished = true;
        instances.forEach(instance -> instance.process.destroyForcibly());
        for (Thread writer : writers) {
            writer.join();
        }
    }

    private static final class Instance {
        final Process process;
        final BufferedReader output;
        long applied;

        Instance() throws IOException {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx128m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-D" + PostgresServer.URL + "=" + System.getProperty(PostgresServer.URL),
                            "-cp",
                            System.getProperty("java.class.path"),
                            LedgerInstance.class.getName())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            output = process.inputReader(UTF_8);
        }

        List<String> rows() throws IOException {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
            List<String> rows = new ArrayList<>();
            for (String line = output.readLine(); ; line = output.readLine()) {
                assertThat(line).as("an instance's output").isNotNull().isNotEqualTo("torn");
                if (line.startsWith("end ")) {
                    applied = Long.parseLong(line.substring("end ".length()));
                    return rows;
                }
                rows.add(line);
            }
        }

        /** Through its handle, which leaves its last output to be read. */
        void kill() throws InterruptedException {
            process.toHandle().destroyForcibly();
            process.waitFor();
            assertThat(output.lines()).doesNotContain("torn");
        }
    }
}
