package io.colql.feed;

import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random changes of definition and writes, some undone in the transaction that made them, with the table compared with
 * the database after each transaction. A step that the database refuses is rolled back, which is a case too.
 */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedRandomDdlTest extends PostgresFixture {
    private static final long SEED = Long.getLong("colql.feeds.seed", 25);
    private static final int STEPS = Integer.getInteger("colql.feeds.steps", 120);

    /** Each # is a random partition's number, the same throughout, and each @ a new name's. */
    private static final List<String> WRITES = List.of(
            "insert into items (id, stock) select n, @ from generate_series(#0, #4) n on conflict do nothing",
            "update items set stock = stock + 1 where id % 3 = # % 3",
            "update items set note = enum_last(note) where id % 2 = # % 2",
            "update items set id = id + 5 where id between #0 and #4",
            "delete from items where id % 7 = #");

    /** A ~ stands for some writes. */
    private static final List<String> CHANGES = List.of(
            "alter table items add c@ int default @",
            "alter table items add c@ float8 default random(); ~; alter table items drop c@",
            "alter table items alter stock type int8 using stock + 1",
            "alter table items add c@ int default 7; alter table items drop stock; alter table items rename c@ to stock",
            "alter table items add c@ int8 default 3; alter table items rename stock to was; alter table items rename c@ to stock;"
                    + " ~; alter table items drop stock; alter table items rename was to stock",
            "create index on items (stock)",
            "alter type grade add value 'v@'",
            "do $$ begin execute format('alter type grade rename value %L to %L', enum_last(null::grade), 'r@'); end $$",
            "alter type grade rename value 'a' to 'was'; ~; alter type grade rename value 'was' to 'a'",
            "alter table items replica identity full",
            "alter table items replica identity default",
            "alter table items replica identity full; alter table items drop constraint items_pkey;"
                    + " update items set id = id + 1; update items set id = id - 1; alter table items add primary key (id)",
            "alter table items set schema shop; update shop.items set stock = @; alter table shop.items set schema public",
            "alter table items rename to was; update was set stock = @; alter table was rename to items",
            "alter publication colql set (publish = 'insert'); ~; alter publication colql set (publish = 'insert, update, delete, truncate')",
            "alter publication colql rename to was; ~; alter publication was rename to colql",
            "truncate items",
            "alter table items set unlogged; ~; alter table items set logged",
            "cluster items using items_pkey");

    private static final List<String> PARTITION_CHANGES = List.of(
            "create table p# partition of items for values from (#0) to (#9)",
            "create table p# partition of items for values from (#0) to (#9); ~; truncate p#",
            "create table p# (like items including all); insert into p# (id, stock) values (#1, @);"
                    + " alter table items attach partition p# for values from (#0) to (#9)",
            "alter table items detach partition p#; update p# set stock = @; ~;"
                    + " alter table items attach partition p# for values from (#0) to (#9)",
            "truncate p#",
            "drop table p#");

    private final Random random = new Random(SEED);
    private int names;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theTableEqualsTheDatabaseAfterEachStep(boolean partitioned) {
        sql("drop publication colql; drop table items; create schema shop; create type grade as enum ('a');"
                + " create table items (id int primary key, note grade default 'a', stock int8)"
                + (partitioned
                        ? " partition by range (id); create table p0 partition of items for values from (0) to (9);"
                                + " create table p1 partition of items for values from (10) to (19)"
                        : "")
                + "; create publication colql for "
                + (PostgresServer.version() >= 15 ? "tables in schema public" : "table items")
                + " with (publish_via_partition_root = true)");
        List<String> changes = new ArrayList<>(CHANGES);
        for (int weight = 0; partitioned && weight < 3; weight++) {
            changes.addAll(PARTITION_CHANGES);
        }
        Follower follower = follow(items, "items");
        int committed = 0;
        for (int step = 0; step < STEPS; step++) {
            String change = changes.get(random.nextInt(changes.size())).replace("~", writes());
            String script = "begin; " + writes() + "; " + fill(change)
                    + (random.nextBoolean() ? "; " : "; commit; begin; ") + writes() + "; commit";
            committed += catchThrowable(() -> sql(script)) == null ? 1 : 0;
            assertThat(catchThrowable(() -> assertEqualsSource(follower)))
                    .as("step %d with seed %d: %s", step, SEED, script)
                    .isNull();
        }

        assertThat(committed).isGreaterThan(STEPS / 4);
        assertThat(follower.status().applied()).isPositive();
    }

    private String writes() {
        List<String> writes = new ArrayList<>(List.of("select 1"));
        for (int left = random.nextInt(3); left > 0; left--) {
            // One that fails, as for want of a partition, should not take the others with it.
            writes.add("do $$ begin " + fill(WRITES.get(random.nextInt(WRITES.size())))
                    + "; exception when check_violation or unique_violation then null; end $$");
        }
        return String.join("; ", writes);
    }

    private String fill(String template) {
        return template.replace("#", String.valueOf(random.nextInt(4))).replace("@", String.valueOf(++names));
    }
}
