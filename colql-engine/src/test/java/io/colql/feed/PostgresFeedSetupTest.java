package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.runScript;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.colql.ErrorCode;
import io.colql.feed.FeedStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Each remedy that a feed prints is run as it is, and must let the feed recover by itself. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedSetupTest extends PostgresFixture {
    private static FeedException refusalOf(Follower follower) {
        FeedException failure = Await.failure(follower.catchUp());
        assertThat(failure.code()).isEqualTo(ErrorCode.FEED_SETUP);
        return failure;
    }

    private void assertRecovers(Follower follower) {
        Await.until(() -> follower.status().ready());
        assertApplicationCanWrite();
        assertEqualsSource(follower);
    }

    private static void assertApplicationCanWrite() {
        sql("insert into items (id, stock) values (3, 3), (4, 4) on conflict do nothing");
        assertThat(sql("update items set stock = 5 where id = 4 returning id")).containsExactly("4");
        assertThat(sql("delete from items where id in (3, 4) returning id")).hasSize(2);
    }

    private static PGSimpleDataSource asReader() {
        PGSimpleDataSource asReader = database();
        asReader.setUser("reader");
        asReader.setPassword("hidden");
        return asReader;
    }

    @BeforeEach
    void createReader() {
        sql("""
                create role reader login replication password 'hidden'; grant usage on schema public to reader;
                grant select on items to reader; alter default privileges in schema public grant select on tables to reader""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            drop publication colql | CREATE PUBLICATION colql FOR TABLE public.items;
            alter publication colql drop table items | ALTER PUBLICATION colql ADD TABLE public.items;
            alter publication colql set (publish = 'insert') | ALTER PUBLICATION colql SET (publish = 'insert, update, delete, truncate');
            alter publication colql set table items where (id > 1) | ALTER PUBLICATION colql DROP TABLE public.items; ALTER PUBLICATION colql ADD TABLE public.items;
            alter publication colql set table items (id, stock) | ALTER PUBLICATION colql DROP TABLE public.items; ALTER PUBLICATION colql ADD TABLE public.items;
            drop publication colql; alter table items set unlogged; create publication colql for all tables | ALTER TABLE public.items SET LOGGED;
            alter table items drop constraint items_pkey | ALTER TABLE public.items ADD PRIMARY KEY (id);
            alter table items replica identity nothing | ALTER TABLE public.items REPLICA IDENTITY FULL;
            alter table items drop constraint items_pkey, add unique (id), add primary key (stock) include (id) | ALTER TABLE public.items REPLICA IDENTITY FULL;
            alter table items drop constraint items_pkey, add primary key (id, stock) | ALTER TABLE public.items ADD UNIQUE (id);
            drop table items; create table items (id int primary key, note text, stock int) partition by hash (id); create table part partition of items for values with (modulus 1, remainder 0); alter publication colql add table items | ALTER PUBLICATION colql SET (publish_via_partition_root = true);
            alter role reader noreplication | ALTER ROLE reader REPLICATION; -- on Amazon RDS: GRANT rds_replication TO reader;
            revoke select on items from reader | GRANT SELECT ON public.items TO reader;
            """)
    void theRemedyMendsTheFault(String fault, String remedy) {
        assumeTrue(PostgresServer.version() >= 15 || !fault.contains("set table items"));
        sql(fault);
        Follower follower = start(PostgresFeed.of(asReader(), "items"));

        assertThat(refusalOf(follower).remedy()).isEqualTo(remedy);
        assertThat(follower.status().ready()).isFalse();
        runScript(remedy);
        assertRecovers(follower);
    }

    /**
     * Every mix of some faults and some circumstances. An application that can write before a remedy must still be able
     * to after it, and the remedies end in a live table or in advice.
     */
    @Test
    void noRemedyBreaksTheApplication() {
        List<String> keys = List.of(
                "",
                "alter table items drop constraint items_pkey",
                "alter table items replica identity full",
                "alter table items replica identity nothing",
                "alter table items drop constraint items_pkey, add unique (id), add primary key (stock)",
                "alter table items drop constraint items_pkey, add primary key (id) deferrable");
        List<String> columns =
                new ArrayList<>(List.of("", "alter table items add twice int8 generated always as (id * 2) stored"));
        List<String> publications = new ArrayList<>(List.of(
                "",
                "create publication colql for table items with (publish = 'insert')",
                "create table log (line text); create publication colql for table items, log with (publish = 'insert')",
                "alter table items set unlogged; create publication colql for all tables"));
        if (PostgresServer.version() >= 15) {
            publications.add("create publication other for table items (id, stock)");
            publications.add("create publication other for table items where (stock > 0)");
        }
        if (PostgresServer.version() >= 18) {
            columns.add("alter table items add twice int8 generated always as (id * 2) virtual");
        }
        int followed = 0;
        for (String key : keys) {
            for (String column : columns) {
                for (String publication : publications) {
                    createItems();
                    sql("drop publication colql; create table if not exists spare ();" + key + ";" + column + ";"
                            + publication);
                    followed += canWrite() && followsAfterRemedies(key + ";" + column + ";" + publication) ? 1 : 0;
                }
            }
        }
        assertThat(followed).isGreaterThan(keys.size() * columns.size());
    }

    private static boolean canWrite() {
        String log = sql("select to_regclass('log') is not null").equals(List.of("t")) ? "delete from log;" : "";
        return catchThrowable(() -> sql(log + "insert into items (id, stock) values (3, 3);"
                        + " update items set note = 'c' where id = 3; delete from items where id = 3"))
                == null;
    }

    private boolean followsAfterRemedies(String circumstances) {
        for (int round = 0; round < 3; round++) {
            try (Follower follower = Follower.start(items, PostgresFeed.of(database(), "items"))) {
                Throwable thrown = catchThrowable(() -> Await.done(follower.catchUp()));
                if (thrown == null) {
                    assertThat(canWrite()).as(circumstances).isTrue();
                    assertEqualsSource(follower);
                    return true;
                }
                String remedy = ((FeedException) thrown.getCause()).remedy();
                if (Character.isLowerCase(remedy.charAt(0))) {
                    return false;
                }
                for (String statement : remedy.replaceAll("--.*", "").strip().split(";\\s*", 0)) {
                    sql(statement);
                    assertThat(canWrite())
                            .as("%s after %s", circumstances, statement)
                            .isTrue();
                }
            }
        }
        throw new AssertionError("The remedies do not end for " + circumstances);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            drop table items; create table items (id int, note text, stock int, day date, primary key (id, day)) partition by range (day) | add day to the record's key
            drop table items; create table items (id int, note text, stock int, day date) partition by range (day) | add day to the record's key
            alter table items drop constraint items_pkey, add primary key (id, stock); insert into items values (1, 'b', 11) | add stock to the record's key
            alter table items enable row level security | poll the table; or, if it may hold every row, give the feed a role of its own with BYPASSRLS
            """)
    void whereNoSqlIsSafeTheRemedyIsAdvice(String fault, String advice) {
        sql(fault);

        assertThat(refusalOf(start(PostgresFeed.of(asReader(), "items"))).remedy())
                .isEqualTo(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create table heir () inherits (items); insert into heir values (9, 'h', 9) | select 1
            drop table items; create table items (id int not null unique, note text, stock int) partition by range (id) | create table late partition of items default
            """)
    void aRemedyBreaksNeitherATableThatInheritsNorALaterPartition(String before, String after) {
        sql("drop publication colql; " + before);
        Follower follower = start(PostgresFeed.of(database(), "items"));
        runScript(refusalOf(follower).remedy());
        Await.until(() -> follower.status().ready());
        sql(after);

        assertApplicationCanWrite();
    }

    @Test
    void aGeneratedColumnIsFollowedWhereTheServerCanPublishIt() {
        sql("alter table items drop note, add note text generated always as ('n' || id::text) stored");
        Follower follower = start(PostgresFeed.of(database(), "items"));
        FeedException refusal = refusalOf(follower);
        if (PostgresServer.version() < 18) {
            assertThat(refusal).hasMessageContaining("note is generated");
            return;
        }
        runScript(refusal.remedy());
        assertRecovers(follower);
        sql("update items set id = 7 where id = 1");
        assertEqualsSource(follower);
        assertThat(items.findByKey(7).orElseThrow().note()).isEqualTo("n7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "ANY 1 (replica, \"*\")", "first 2 (\"a, b\", Shop)"})
    void itIsNeverASynchronousStandby(String names) throws Exception {
        PGSimpleDataSource shop = database();
        shop.setApplicationName("shop");
        Follower follower = start(PostgresFeed.of(shop, "items"));
        Await.done(follower.catchUp());
        CompletableFuture<?> commit;
        try {
            PostgresServer.set("synchronous_standby_names", names);
            Await.until(() ->
                    sql("select sync_state from pg_stat_replication").stream().noneMatch("async"::equals));
            commit = CompletableFuture.runAsync(() -> sql("update items set stock = 77 where id = 1"));
            Await.until(() -> follower.status().state() == State.RECOVERING
                    && PostgresServer.slots().isEmpty());

            assertThat(refusalOf(follower)).hasMessageContaining("synchronous_standby_names");
            assertThat(commit).as("a commit that waits for a replica").isNotDone();
            PostgresServer.set("synchronous_standby_names", "replica");
            assertThat(commit).isNotDone();
        } finally {
            PostgresServer.set("synchronous_standby_names", "");
        }
        commit.get();
        Await.until(() -> follower.status().state() == State.LIVE);
        assertEqualsSource(follower);
    }

    @Test
    void onAmazonRdsTheRemedyIsOneThatItAllows() {
        sql("alter role reader noreplication; create role rds_replication");
        try {
            assertThat(refusalOf(start(PostgresFeed.of(asReader(), "items"))).remedy())
                    .isEqualTo("GRANT rds_replication TO reader;");
        } finally {
            sql("drop role rds_replication");
        }
    }

    @Test
    void theServerMustLogForLogicalReplication() throws Exception {
        sql("alter system set wal_level = replica");
        Follower follower;
        try {
            PostgresServer.crashAndRestart();
            follower = start(PostgresFeed.of(database(), "items"));
            assertThat(refusalOf(follower).remedy()).startsWith("ALTER SYSTEM SET wal_level = logical;");
        } finally {
            sql("alter system set wal_level = logical");
            PostgresServer.crashAndRestart();
        }
        assertRecovers(follower);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 1 | nothing | has no table nothing
            select 1 | items; drop table items | write it as in SQL
            create view seen as select * from items | seen | only polling can follow it
            """)
    void whatCannotBeFollowedIsRefusedWithItsCause(String change, String table, String cause) {
        sql(change);

        assertThat(refusalOf(start(PostgresFeed.of(database(), table)))).hasMessageContaining(cause);
    }

    @Test
    void aWrongPasswordIsNotShown() {
        PGSimpleDataSource wrong = database();
        wrong.setPassword("not-the-password");
        Follower follower = start(PostgresFeed.of(wrong, "items"));

        assertThat(refusalOf(follower)).hasMessageContaining("refuses the user");
        assertThat(follower.status().toString()).doesNotContain("not-the-password");
    }

    @Test
    void namesMayNeedQuotes() {
        assumeTrue(PostgresServer.version() >= 15);
        sql("""
                create schema shop; create table shop."Odd "" one?" ("ID" int primary key, "no?te" text, "Stock" int);
                create publication "It's, odd" for tables in schema shop""");
        Follower follower = start(
                PostgresFeed.of(System.getProperty(PostgresServer.URL), new Properties(), "shop.\"Odd \"\" one?\"")
                        .publication("It's, odd"));
        Await.done(follower.catchUp());
        sql("insert into shop.\"Odd \"\" one?\" values (1, 'a', 2)");
        Await.done(follower.catchUp());

        assertThat(items.query().list()).containsExactly(new Item(1, "a", 2));
    }
}
