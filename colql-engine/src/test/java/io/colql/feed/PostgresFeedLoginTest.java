package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.feed.Follower.OnError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** The feed connects as its data source does, and reads what that reads. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedLoginTest extends PostgresFixture {
    private static final String SECOND_TABLE = """
            create schema shop; create table shop.items (like items including all);
            insert into shop.items values (7, 'shop', 1); alter publication colql add table shop.items""";

    private static final String READER = """
            create role reader login replication password 'first'; grant usage on schema public to reader;
            grant select on items to reader""";

    private static HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty(PostgresServer.URL));
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private static String bareUrl() {
        return System.getProperty(PostgresServer.URL).replaceAll("\\?.*", "");
    }

    @Test
    void aPoolsSchemaDecidesWhichTableANameMeans() {
        sql(SECOND_TABLE);
        try (HikariDataSource pool = pool()) {
            pool.setSchema("shop");
            pool.setAutoCommit(false);
            Follower follower = start(PostgresFeed.of(pool, "items"));
            Await.done(follower.catchUp());
            sql("update shop.items set stock = 2; update items set stock = 3");
            Await.done(follower.catchUp());

            assertThat(items.query().list()).containsExactly(new Item(7, "shop", 2));
        }
    }

    @Test
    void aTableThatAppearsEarlierOnThePathTakesOver() {
        sql("create schema shop");
        PGSimpleDataSource source = database();
        source.setCurrentSchema("shop,public");
        Follower follower = start(PostgresFeed.of(source, "items"));
        Await.done(follower.catchUp());
        sql(SECOND_TABLE.replace("create schema shop;", ""));
        Await.done(follower.catchUp());

        assertThat(items.query().list()).containsExactly(new Item(7, "shop", 1));
    }

    @Test
    void aPoolsRoleWithRowSecurityIsRefusedAlsoIfThatIsTurnedOnLater() {
        sql("create role tenant; grant usage on schema public to tenant; grant select on items to tenant");
        try (HikariDataSource pool = pool()) {
            pool.setConnectionInitSql("set role tenant");
            Follower follower = start(PostgresFeed.of(pool, "items"));
            Await.done(follower.catchUp());
            sql("alter table items enable row level security; insert into items values (3, 'secret', 1)");

            assertThat(Await.failure(follower.catchUp())).hasMessageContaining("row security");
            assertThat(items.findByKey(3)).isEmpty();
        }
    }

    @Test
    void feedsWhoseConnectionsDifferOnlyInOptionsBothStayLive() {
        sql(SECOND_TABLE);
        PGSimpleDataSource shop = database();
        shop.setOptions("-c search_path=shop");
        ColTable<Item> other = ColTable.of(Item.class);
        Follower first = follow(items, "items");
        Follower second = start(other, PostgresFeed.of(shop, "items"), OnError.STOP);
        for (int stock = 0; stock < 5; stock++) {
            sql("update shop.items set stock = " + stock + "; update items set stock = " + stock);
            Await.done(second.catchUp());
            assertEqualsSource(first);
        }

        assertThat(other.query().list()).containsExactly(new Item(7, "shop", 4));
        assertThat(first.status().reloads() + second.status().reloads()).isEqualTo(2);
        assertThat(PostgresServer.slots()).hasSize(1);
    }

    @Test
    void aServerThatRoundsFloatsAndWordsDatesItsOwnWayChangesNothing() {
        record Measure(@PrimaryKey int id, float weight, String span) {}
        sql("""
                create table measures (id int primary key, weight real, span interval);
                insert into measures values (1, 1234567, '1 day'); alter publication colql add table measures""");
        PGSimpleDataSource rounding = database();
        rounding.setOptions("-c extra_float_digits=0 -c IntervalStyle=sql_standard");
        ColTable<Measure> measures = ColTable.of(Measure.class);
        Follower follower = start(measures, PostgresFeed.of(rounding, "measures"), OnError.STOP);
        Await.done(follower.catchUp());
        sql("insert into measures values (2, 1234567, '1 day')");
        Await.done(follower.catchUp());

        assertThat(measures.query().list())
                .containsExactly(new Measure(1, 1234567, "1 day"), new Measure(2, 1234567, "1 day"));
    }

    @Test
    void credentialsMayBeOnThePoolAroundTheDriversDataSource() {
        sql(READER);
        PGSimpleDataSource driver = new PGSimpleDataSource();
        driver.setURL(bareUrl());
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(driver);
            pool.setUsername("reader");
            pool.setPassword("first");

            assertEqualsSource(start(PostgresFeed.of(pool, "items")));
        }
    }

    @Test
    void aTokenIsAskedForAnewEachTime() {
        sql(READER);
        AtomicReference<String> token = new AtomicReference<>("first");
        try (HikariDataSource pool = new HikariDataSource() {
            @Override
            public Credentials getCredentials() {
                return Credentials.of("reader", token.get());
            }
        }) {
            pool.setJdbcUrl(bareUrl());
            Follower follower = start(PostgresFeed.of(pool, "items"));
            Await.done(follower.catchUp());
            sql("alter role reader password 'second'");
            token.set("second");
            Await.done(follower.refresh());

            assertThat(follower.status().lastError()).isNull();
        }
    }

    @Test
    void aDatabaseThatIsDownIsCalledSo() throws IOException {
        int port;
        try (ServerSocket ours = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = ours.getLocalPort();
        }
        Follower follower =
                start(PostgresFeed.of("jdbc:postgresql://127.0.0.1:" + port + "/shop", new Properties(), "items"));
        Await.until(() -> follower.status().lastError() != null);

        assertThat(follower.status().lastError()).endsWith("cannot connect to the database");
    }
}
