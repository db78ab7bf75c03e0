package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.feed.FeedStatus.State;
import io.colql.feed.Follower.OnError;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of definition that the feed cannot prove harmless reloads the table, or is refused. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedDefinitionTest extends PostgresFixture {
    private static final String PARTITIONED = """
            drop table items; create type grade as enum ('a');
            create table items (id int primary key, note grade, stock int) partition by range (id);
            create table low partition of items for values from (0) to (10); insert into items values (1, 'a', 1);
            alter publication colql add table items; alter publication colql set (publish_via_partition_root = true)""";

    private void assertFollows(String change, int reloads) {
        Follower follower = follow(items, "items");
        sql(change);
        assertEqualsSource(follower);
        sql("insert into items (id, stock) values (9, 1)");
        assertEqualsSource(follower);

        assertThat(follower.status().reloads()).isEqualTo(reloads);
        assertThat(follower.status().lastError()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "truncate items; insert into items values (5, 'e', 1)",
                "alter table items alter stock type int using stock * 2",
                "alter table items alter stock type int using stock * 2; update items set note = 'z' where id = 1",
                "alter table items drop note, add note text default 'new'",
                "alter table items rename note to old; alter table items add note text",
                "alter table items add other text; alter table items rename note to x; alter table items rename other to note;"
                        + " update items set note = 'z'; alter table items drop note; alter table items rename x to note",
                "drop publication colql; delete from items where id = 1; create publication colql for table items",
                "alter publication colql drop table items; delete from items; alter publication colql add table items",
                "alter publication colql set (publish = 'insert'); delete from items;"
                        + " alter publication colql set (publish = 'insert, update, delete, truncate')",
                "drop table items; create table items (stock int, note text, id int primary key);"
                        + " insert into items values (1, 'n', 8); alter publication colql add table items",
                "alter table items replica identity full; alter table items drop constraint items_pkey;"
                        + " update items set id = id + 1; alter table items add primary key (id);"
                        + " alter table items replica identity default",
                "alter table items rename to old; create table items (like old including all);"
                        + " alter publication colql add table items"
            })
    void aChangeThatMayTouchTheRowsReloads(String change) {
        assertFollows(change, 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table items add extra int default 1; update items set stock = 3",
                "alter table items drop unused; update items set stock = 3",
                "alter table items rename unused to idle; update items set stock = 3",
                "create index on items (stock); create unique index on items (stock, id); update items set stock = 3",
                "comment on table items is 'x'; analyze items; grant select on items to public",
                "alter table items add check (stock > 0)",
                "create table more (id int primary key); alter publication colql add table more",
                "create publication other for table items"
            })
    void aHarmlessChangeReloadsNothing(String change) {
        assertFollows(change, 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter type grade add value 'b'; commit; update items set note = 'b'",
                "alter type grade add value 'b' before 'a'",
                "create table high partition of items for values from (10) to (20); commit; insert into items values (11, 'a', 1)",
                "create table high (stock int, note grade, id int primary key);"
                        + " alter table items attach partition high for values from (10) to (20)",
                "alter table items add extra text; update items set stock = 2"
            })
    void norDoesANewEnumValueOrAnEmptyPartition(String change) {
        sql(PARTITIONED);
        assertFollows("begin; " + change + "; commit", 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter type grade rename value 'a' to 'b'",
                "alter type grade add value 'b'; commit; begin; update items set note = 'b'; alter type grade rename value 'b' to 'c'",
                "alter type grade rename value 'a' to 'b'; update items set stock = 2; alter type grade rename value 'b' to 'a'",
                "create table high (like items including all); insert into high values (11, 'a', 1);"
                        + " alter table items attach partition high for values from (10) to (20)",
                "create table high (like items including all); savepoint s; insert into high values (11, 'a', 1); release s;"
                        + " alter table items attach partition high for values from (10) to (20)",
                "create table high partition of items for values from (10) to (20); insert into items values (11, 'a', 1); truncate high",
                "create table high partition of items for values from (10) to (20); insert into items values (11, 'a', 1); drop table high",
                "alter table items detach partition low; update low set stock = 5;"
                        + " alter table items attach partition low for values from (0) to (10)",
                "create unique index by_both on low (stock) ; alter table low alter stock set not null;"
                        + " alter table low replica identity using index by_both; update items set id = 2;"
                        + " alter table low replica identity default; drop index by_both",
                "truncate low"
            })
    void butAnyOtherChangeToThoseDoes(String change) {
        sql(PARTITIONED);
        assertFollows("begin; " + change + "; commit", 2);
    }

    @Test
    void aTableThatLeavesItsPublishedSchemaForAMomentReloads() {
        assumeTrue(PostgresServer.version() >= 15);
        sql("create schema shop; alter publication colql set tables in schema public");

        assertFollows(
                "alter table items set schema shop; update shop.items set stock = 1; alter table shop.items set schema public",
                2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "commit;"})
    void noChangeIsAppliedOverRowsThatARewriteHasOutdated(String between) {
        Follower follower = follow(items, "items");
        sql("begin; alter table items alter stock type int8 using -stock; " + between
                + " update items set note = 'new' where id = 1; commit");
        Await.until(() -> "new".equals(items.findByKey(1).orElseThrow().note()));

        assertThat(items.findByKey(2)).contains(new Item(2, null, -20));
        assertThat(follower.status().applied()).isZero();
    }

    @Test
    void aSilentChangeIsFoundWithoutBeingAskedFor() {
        sql("""
                create type grade as enum ('a'); create type marks as (best grade[]);
                alter table items alter note type marks using row(array[note]::grade[])::marks""");
        follow(items, "items");
        sql("alter type grade rename value 'a' to 'b'");

        Await.until(() -> "({b})".equals(items.findByKey(1).orElseThrow().note()));
    }

    @Test
    void aKeyThatBecomesDeferrableIsRefused() {
        sql("alter table items replica identity full");
        Follower follower = follow(items, "items");
        sql("alter table items drop constraint items_pkey, add primary key (id) deferrable");
        sql("update items set id = id + 1");

        assertThat(Await.failure(follower.catchUp())).hasMessageContaining("deferrable");
        assertThat(items.size()).isEqualTo(2);
    }

    @Test
    void aDroppedColumnIsReportedWhileTheOldRowsAreServed() {
        Follower follower = follow(items, "items");
        sql("alter table items drop stock; insert into items values (3, 'c')");
        FeedException failure = Await.failure(follower.catchUp());

        assertThat(failure.code()).isEqualTo(ErrorCode.SCHEMA_MISMATCH);
        assertThat(failure.column()).isEqualTo("stock");
        assertThat(follower.status().state()).isEqualTo(State.RECOVERING);
        assertThat(items.query().list()).containsExactly(new Item(1, "a", 10), new Item(2, null, 20));
        sql("alter table items add stock int default 5");
        Await.until(() -> items.size() == 3);
    }

    @Test
    void aColumnThatMayBeMissingCanComeAndGoButNotBeRenamed() {
        Follower follower = start(PostgresFeed.of(database(), "items").allowMissingColumns());
        Await.done(follower.catchUp());
        sql("alter table items rename note to title");

        assertThat(Await.failure(follower.catchUp()).column()).isEqualTo("note");
        assertThat(follower.status().state()).isEqualTo(State.STOPPED);
        assertThat(items.findByKey(1)).contains(new Item(1, "a", 10));
        sql("alter table items drop title");
        Await.until(() -> items.findByKey(1).orElseThrow().note() == null);
        sql("alter table items add note text default 'back'");
        Await.until(() -> "back".equals(items.findByKey(1).orElseThrow().note()));
    }

    @Test
    void partitionsAreFollowedAsOneTable() {
        sql(
                PARTITIONED
                        + "; create table high (stock int, note grade, id int primary key); insert into high values (1, 'a', 10)");
        Follower follower = follow(items, "items");
        for (String change : List.of(
                "insert into items values (2, 'a', 2)",
                "alter table items attach partition high for values from (10) to (20)",
                "update items set id = 11 where id = 1",
                "truncate low",
                "alter table items detach partition high")) {
            sql(change);
            assertEqualsSource(follower);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPartitionAndItsRootCannotShareAStream(boolean partitionFirst) {
        sql(PARTITIONED + "; create publication other for table low");
        Feed root = PostgresFeed.of(database(), "items");
        Feed partition = PostgresFeed.of(database(), "low").publication("other");
        Follower first = start(partitionFirst ? partition : root);
        Await.done(first.catchUp());
        Follower second = start(ColTable.of(Item.class), partitionFirst ? root : partition, OnError.STOP);

        assertThat(Await.failure(second.catchUp())).hasMessageContaining("one stream cannot serve both");
        sql("update items set stock = 2");
        assertEqualsSource(first);
    }
}
