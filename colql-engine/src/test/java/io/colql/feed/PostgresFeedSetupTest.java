package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ErrorCode;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
        sql("insert into items (id, stock) values (3, 3), (4, 4); delete from items where id = 3");
        assertEqualsSource(follower);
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
            alter role reader noreplication | ALTER ROLE reader REPLICATION;
            revoke select on items from reader | GRANT SELECT ON public.items TO reader;
            alter table items enable row level security | ALTER ROLE reader BYPASSRLS;
            """)
    void theRemedyMendsTheFault(String fault, String remedy) {
        sql(
                "create role reader login replication password 'hidden'; grant usage on schema public to reader;"
                        + " grant select on items to reader; alter default privileges in schema public grant select on tables to reader");
        sql(fault);
        PGSimpleDataSource asReader = database();
        asReader.setUser("reader");
        asReader.setPassword("hidden");
        Follower follower = start(PostgresFeed.of(asReader, "items"));

        assertThat(refusalOf(follower).remedy()).isEqualTo(remedy);
        assertThat(follower.status().ready()).isFalse();
        sql(remedy);
        assertRecovers(follower);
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
            alter table items drop stock, add stock int generated always as (id) stored | items | stock is generated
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
