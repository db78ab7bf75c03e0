package io.colql.feed;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Tables;
import io.colql.feed.FeedStatus.State;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Money moves from accounts into orders and their lines, and back. Every moment has all of it, and no line without its order. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedMomentsTest extends PostgresFixture {
    private static final long TOTAL = 1_000_000;

    record Account(@PrimaryKey int id, long balance) {}

    record Order(@PrimaryKey long id, int account, int fee) {}

    record Line(@PrimaryKey long id, long orderId, int amount) {}

    private final ColTable<Account> accounts = ColTable.of(Account.class);
    private final ColTable<Order> orders = ColTable.of(Order.class);
    private final ColTable<Line> lines = ColTable.of(Line.class);
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong reads = new AtomicLong();
    private List<Follower> followers;
    private volatile boolean finished;

    @BeforeEach
    void followThree() {
        sql("""
                create table accounts (id int primary key, balance int8);
                create table orders (id bigserial primary key, account int references accounts, fee int8);
                create table lines (id bigserial primary key, order_id int8 references orders, amount int8);
                insert into accounts select n, 100000 from generate_series(0, 9) n;
                alter publication colql add table accounts, orders, lines""");
        followers = List.of(follow(accounts, "accounts"), follow(orders, "orders"), follow(lines, "lines"));
    }

    private static String place(int account, long amount) {
        return "with o as (insert into orders (account, fee) values (" + account + ", 1) returning id)"
                + " insert into lines (order_id, amount) select id, " + amount + " from o;"
                + " update accounts set balance = balance - 1 - " + amount + " where id = " + account;
    }

    private static String cancel(String which) {
        return "with l as (delete from lines where " + which + " returning order_id, amount),"
                + " o as (delete from orders using l where id = order_id returning account, fee + amount as back)"
                + " update accounts set balance = balance + back from o where id = account";
    }

    private void write() {
        Random random = new Random(26);
        while (!finished) {
            try (Connection connection = database().getConnection()) {
                while (!finished) {
                    sql(
                            connection,
                            random.nextInt(5) < 3
                                    ? place(random.nextInt(10), random.nextInt(100))
                                    : cancel("id = (select min(id) from lines)"));
                    commits.incrementAndGet();
                    LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(200));
                }
            } catch (SQLException cutOff) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private void assertOneMoment() {
        assertThat(lines.where(lookup(col(Line::orderId), orders, col(Order::account))
                                .isNull())
                        .count())
                .as("lines without an order")
                .isZero();
        Tables.Snapshot now = Tables.snapshot(accounts, orders, lines);
        assertThat(now.of(accounts).query().sum(col(Account::balance)).longValue()
                        + now.of(orders).query().sum(col(Order::fee)).longValue()
                        + now.of(lines).query().sum(col(Line::amount)).longValue())
                .isEqualTo(TOTAL);
        Tables.Snapshot two = Tables.snapshot(orders, lines);
        assertThat(two.of(orders).size()).isEqualTo(two.of(lines).size());
        reads.incrementAndGet();
    }

    private void awaitLiveUnderWrites() {
        followers.forEach(follower -> Await.until(() -> follower.status().state() == State.LIVE));
        long target = commits.get() + 100;
        Await.until(() -> commits.get() >= target);
        followers.forEach(follower -> Await.done(follower.catchUp()));
    }

    @Test
    void noFaultShowsAStateThatTheDatabaseNeverHad() throws Exception {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(this::write, work -> new Thread(work).start());
        CompletableFuture<Void> reader = CompletableFuture.runAsync(
                () -> {
                    while (!finished) {
                        assertOneMoment();
                    }
                },
                work -> new Thread(work).start());
        try {
            for (int round = 0; round < 3; round++) {
                awaitLiveUnderWrites();
                sql("select pg_terminate_backend(pid, 10000) from pg_stat_activity where backend_type = 'walsender'");
                awaitLiveUnderWrites();
                Await.done(followers.get(round).refresh());
                awaitLiveUnderWrites();
                sql(place(0, 1L << 40));
                Await.failure(followers.get(2).catchUp());
                long stoppedAt = commits.get();
                Await.until(() -> commits.get() > stoppedAt + 100);
                sql(cancel("amount > 1000"));
            }
            awaitLiveUnderWrites();
            PostgresServer.crashAndRestart();
            awaitLiveUnderWrites();
        } finally {
            finished = true;
        }
        writer.get();
        reader.get();
        followers.forEach(follower -> Await.done(follower.catchUp()));

        assertThat(reads.get()).isGreaterThan(100);
        assertThat(List.of(String.valueOf(
                        Tables.snapshot(accounts, orders, lines).of(lines).size())))
                .isEqualTo(sql("select count(*) from lines"));
    }

    @Test
    void whileOneTableHasStoppedTheOthersStayCurrentAndAllThreeShareTheirLastMoment() {
        sql("begin; " + place(1, 5) + "; commit; begin; " + place(2, 1L << 40) + "; commit");
        Await.failure(followers.get(2).catchUp());
        sql(place(3, 7));
        Await.done(followers.get(0).catchUp());
        Await.done(followers.get(1).catchUp());

        assertThat(orders.size()).isEqualTo(3);
        assertThat(Tables.snapshot(accounts, orders).of(orders).size()).isEqualTo(3);
        assertThat(Tables.snapshot(orders, lines).of(orders).size()).isEqualTo(1);
        assertOneMoment();

        followers.get(2).close();
        assertThat(Tables.snapshot(orders, lines).of(orders).size())
                .as("with a table that follows nothing any more")
                .isEqualTo(3);
    }
}
