package io.colql.feed;

import static io.colql.Columns.col;
import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.slots;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.feed.FeedStatus.State;
import io.colql.feed.Follower.OnError;
import io.colql.internal.table.TableAccess;
import io.colql.source.Jdbc;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedTest extends PostgresFixture {
    /** 128 kB that do not compress, so that the server stores them outside the row. */
    private static final String LARGE = "(select string_agg(md5(n::text), '') from generate_series(1, 4000) n)";

    @Test
    void changesArriveWithoutBeingAskedFor() {
        Follower follower = follow(items, "items");
        sql("""
                insert into items values (3, 'c', 30); update items set stock = 11 where id = 1;
                update items set id = 4 where id = 2; delete from items where id = 3""");
        Await.until(() -> items.findByKey(4).isPresent());

        assertThat(items.query().list()).containsExactly(new Item(1, "a", 11), new Item(4, null, 20));
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @Test
    void catchUpShowsEvenCommitsThatAreNotSynchronous() throws SQLException {
        Follower follower = follow(items, "items");
        try (Connection connection = database().getConnection()) {
            sql(connection, "set synchronous_commit = off");
            for (int stock = 0; stock < 100; stock++) {
                sql(connection, "update items set stock = " + stock + " where id = 1");
                Await.done(follower.catchUp());
                assertThat(items.findByKey(1)).contains(new Item(1, "a", stock));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "full"})
    void aLargeValueThatAnUpdateLeavesAloneStays(String identity) {
        sql("alter table items replica identity " + identity);
        Follower follower = follow(items, "items");
        sql("update items set note = " + LARGE + " where id = 1; update items set stock = 12 where id = 1");
        sql("update items set id = 7 where id = 1");
        assertEqualsSource(follower);

        assertThat(items.findByKey(7).orElseThrow().note()).hasSize(128_000);
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    enum Mood {
        GLAD,
        SAD
    }

    record Money(@ColqlType("decimal(2)?") BigDecimal amount, String currency) {}

    record Wide(
            @PrimaryKey String shop,
            @PrimaryKey UUID id,
            Short small,
            Long big,
            Float single,
            Double twice,
            Boolean flag,
            Boolean oneBit,
            String bits,
            @ColqlType("decimal(2)?") BigDecimal cash,
            Money price,
            Mood mood,
            String padded,
            String document,
            LocalDate day,
            LocalDateTime local,
            Instant moment,
            OffsetDateTime stamped,
            LocalTime clock,
            Duration span,
            Integer counted,
            String endless,
            String notANumber,
            Set<String> tags,
            List<Long> numbers) {}

    @Test
    void aStreamedValueEqualsTheLoadedOne() {
        sql("""
                create type mood as enum ('GLAD', 'SAD'); create domain positive as int check (value > 0);
                create domain counter as positive;
                create table wide (shop text, id uuid default gen_random_uuid(), small int2, big int8, single real, twice float8,
                    flag bool, one_bit bit(1), bits bit(3), cash money, price_amount numeric(9, 2), price_currency text, mood mood,
                    padded char(4), document jsonb, day date, local timestamp, moment timestamptz, stamped timestamptz,
                    clock time, span interval, counted counter, endless timestamptz, not_a_number numeric, tags text[],
                    numbers int8[], primary key (id, shop));
                alter publication colql add table wide""");
        ColTable<Wide> streamed = ColTable.of(Wide.class);
        Follower follower = follow(streamed, "wide");
        sql("""
                insert into wide (shop) values ('nulls'), ('gone');
                insert into wide values ('Köln 🛒', default, -32768, -9223372036854775808, 0.1, 0.1::float8 + 0.2, true, '1', '101',
                    -1234.50, 7.9, 'EUR', 'SAD', 'ab', '{"a": [1]}', '0044-03-15 BC', '2024-03-31 02:30:00.000001',
                    '1880-05-01 12:00+02', '2024-05-01 12:00+02', '23:59:59.999999', '1 day -00:00:01.5', 3, 'infinity', 'NaN',
                    '{"a b","NULL","x,\\"y\\\\"}', '[0:2]={3,1,3}');
                insert into wide (shop, single, twice, tags, numbers) values ('', 1e-45, 1.7976931348623157e308, '{}', '{}');
                delete from wide where shop = 'gone'""");
        Await.done(follower.catchUp());
        List<Wide> rows = streamed.query().list();
        ColTable<Wide> loaded = ColTable.of(Wide.class);
        Jdbc.from(database(), "select * from wide").replaceRowsOf(loaded);

        assertThat(follower.status().reloads()).isEqualTo(1);
        assertThat(rows)
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(loaded.query().list());
        assertThat(rows.get(1).tags()).containsExactlyInAnyOrder("a b", "NULL", "x,\"y\\");
        assertThat(rows.get(1).stamped().toInstant()).isEqualTo("2024-05-01T10:00:00Z");
        Await.done(follower.refresh());
        assertThat(streamed.query().list()).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void theRowsOfATransactionThatIsOpenAtTheStartArrive() throws SQLException {
        try (Connection open = database().getConnection()) {
            open.setAutoCommit(false);
            sql(open, "insert into items values (3, 'late', 1)");
            PGSimpleDataSource impatient = database();
            impatient.setOptions("-c lock_timeout=300ms");
            Follower follower = start(PostgresFeed.of(impatient, "items"));
            CompletableFuture<Void> ready = follower.catchUp();

            Await.until(() -> String.valueOf(follower.status().activity()).contains("open transactions"));
            Await.until(() -> String.valueOf(follower.status().lastError()).contains("outlasted the lock_timeout"));
            assertThat(ready).isNotDone();
            open.commit();
            Await.done(ready);
        }
        assertThat(items.findByKey(3)).contains(new Item(3, "late", 1));
    }

    @Test
    void anIdleTableHoldsNoLogWhileOthersAreBusy() {
        follow(items, "items");
        sql("create table busy as select n, md5(n::text) from generate_series(1, 200000) n");
        String end = sql("select pg_current_wal_lsn()").get(0);

        // The server moves a slot's start only at such a record of its running transactions.
        Await.until(() -> sql("checkpoint").isEmpty()
                && sql("select restart_lsn >= '" + end + "' from pg_replication_slots")
                        .equals(List.of("t")));
        assertThat(sql("select temporary from pg_replication_slots")).containsExactly("t");
    }

    @Test
    void aRefusedChangeStopsOnlyItsTableAndShowsNoValue() {
        record Loose(@PrimaryKey int id, long stock) {}
        ColTable<Loose> loose = ColTable.of(Loose.class);
        Follower other = follow(loose, "items");
        Follower follower = follow(items, "items");
        sql("update items set stock = 11 where id = 1");
        sql("update items set stock = 12 where id = 1; update items set stock = 98765432109 where id = 2");
        FeedException failure = Await.failure(follower.catchUp());
        Await.done(other.catchUp());

        assertThat(failure.code()).isEqualTo(ErrorCode.OUT_OF_RANGE);
        assertThat(failure.place()).startsWith("the transaction that commits at ");
        assertThat(follower.status().lastError()).contains("stock").doesNotContain("98765432109");
        assertThat(items.query().list()).containsExactly(new Item(1, "a", 11), new Item(2, null, 20));
        assertThat(loose.findByKey(2)).contains(new Loose(2, 98765432109L));
        assertThat(Await.failure(follower.refresh()).place()).isEqualTo("public.items, row 2");

        sql("update items set stock = 0 where id = 2");
        Await.until(() -> follower.status().state() == State.LIVE);
        assertEqualsSource(follower);
        assertThat(other.status().reloads()).isEqualTo(1);
    }

    @Test
    void refusedRowsAreSkippedInTheLoadAndInTheStream() {
        sql("insert into items values (3, 'c', null)");
        Follower follower = start(items, PostgresFeed.of(database(), "items"), OnError.SKIP);
        Await.done(follower.catchUp());
        sql("insert into items values (4, " + LARGE + ", null), (5, 'e', 5)");
        Await.done(follower.catchUp());

        assertThat(items.query().list()).extracting(Item::id).containsExactly(1, 2, 5);
        assertThat(follower.status().skipped()).isEqualTo(2);
        sql("update items set stock = 1 where id > 2"); // Does not send the large value, which the table never had.
        assertEqualsSource(follower);
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @Test
    void keepOnlyFollowsRowsInAndOutAndFetchesTheLargeValuesOfOneThatComesIn() {
        sql("update items set note = " + LARGE + "; insert into items values (3, 'c', 30)");
        ColTable<Item> kept =
                ColTable.builder(Item.class).keepOnly(col(Item::stock).gte(20)).build();
        Follower follower = follow(kept, "items");
        assertThat(kept.query().distinct("id")).containsExactlyInAnyOrder(2, 3);
        sql("update items set stock = 11 where id = 1; update items set stock = 0 where id = 2");
        sql("update items set stock = 21, id = 4 where id = 1; insert into items values (5, 'e', 5)");
        Await.done(follower.catchUp());

        assertThat(kept.query().distinct("id")).containsExactlyInAnyOrder(3, 4);
        assertThat(kept.findByKey(4).orElseThrow().note()).hasSize(128_000);
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    private ColTable<Item> keepingStockOf(int least) {
        return ColTable.builder(Item.class)
                .keepOnly(col(Item::stock).gte(least))
                .build();
    }

    @Test
    void aFetchedValueIsNeverThatOfALaterRowWithTheKey() {
        sql("update items set note = " + LARGE + " where id = 1");
        ColTable<Item> kept = keepingStockOf(100);
        Follower follower = follow(kept, "items");
        sql("update items set stock = 100 where id = 1; update items set id = 7 where id = 1;"
                + " insert into items values (1, 'other', 0)");
        Await.done(follower.catchUp());

        assertThat(kept.query().list())
                .singleElement()
                .returns(128_000, item -> item.note().length());
    }

    @Test
    void manyFetchesOrALockedTableLeadToAReloadAndHoldUpNoOther() throws SQLException {
        sql("""
                alter table items alter note set storage external;
                insert into items select n, repeat('x', 3000), 0 from generate_series(3, 1000) n;
                create table others (like items including all); alter publication colql add table others""");
        ColTable<Item> kept = keepingStockOf(100);
        Follower follower = follow(kept, "items");
        Follower other = follow(items, "others");
        sql("update items set stock = 100 where id > 3");
        Await.done(follower.catchUp());
        assertThat(kept.size()).isEqualTo(997);
        assertThat(follower.status().reloads()).isEqualTo(2);

        try (Connection locking = database().getConnection()) {
            TableAccess.of(kept).writer().maintain(draft -> {
                try {
                    return sql(locking, "begin; update items set stock = 100 where id = 3; commit; begin; lock items")
                            .size();
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
            sql("insert into others values (1, 'a', 1)");
            Await.done(other.catchUp());
            assertThat(items.size()).isEqualTo(1);
        }
        Await.until(() -> kept.size() == 998);
    }

    @Test
    void aRowThatIsNotKeptMayHaveValuesThatDoNotFit() {
        record Narrow(@PrimaryKey int id, Mood note, int stock) {}
        sql("update items set note = 'GLAD' where id = 2; alter table items alter id type int8");
        ColTable<Narrow> kept = ColTable.builder(Narrow.class)
                .keepOnly(col(Narrow::stock).gte(20))
                .build();
        Follower follower = follow(kept, "items");
        assertThat(kept.query().distinct("id")).containsExactly(2);
        sql("""
                insert into items values (98765432109, 'SAD', 0), (3, 'SAD', 30);
                update items set note = 'odd', stock = 0 where id = 2""");
        Await.done(follower.catchUp());

        assertThat(kept.query().list()).containsExactly(new Narrow(3, Mood.SAD, 30));
        sql("update items set stock = 20 where id = 2");
        assertThat(Await.failure(follower.catchUp()).code()).isEqualTo(ErrorCode.UNKNOWN_VALUE);
    }

    @Test
    void anEvictedRowWithLargeValuesComesBackWithoutAReload() {
        sql("update items set note = " + LARGE + " where id = 1; update items set stock = 21 where id = 2");
        ColTable<Item> last = ColTable.builder(Item.class).maxRows(1).build();
        Follower follower = follow(last, "items");
        assertThat(last.query().distinct("id")).containsExactly(2);
        sql("update items set stock = 11 where id = 1");

        Await.until(() -> last.query().distinct("id").equals(List.of(1)));
        assertThat(last.findByKey(1).orElseThrow().note()).hasSize(128_000);
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @Test
    void aLoadReadsNumbersAndTimesAsTheStreamDoes() {
        record Edges(
                @PrimaryKey int id,
                @ColqlType("decimal(0)?") BigDecimal whole,
                @ColqlType("decimal(2)?") BigDecimal cents,
                @ColqlType("decimal(9)?") BigDecimal fine,
                LocalDate day,
                @ColqlType("timestamp(6)?") Instant coarse,
                LocalDateTime local) {}
        sql("""
                create table edges (id serial primary key, whole numeric, cents numeric, fine numeric, day date,
                    coarse timestamptz, local timestamp);
                alter publication colql add table edges""");
        Feed feed = PostgresFeed.of(database(), "edges");
        ColTable<Edges> streamed = ColTable.of(Edges.class);
        Follower follower = start(streamed, feed, OnError.SKIP);
        Await.done(follower.catchUp());
        sql("""
                select setseed(0.27);
                create temporary table numbers as
                    select round(((random() - 0.5) * 10 ^ (random() * 24 - 4))::numeric, (random() * 16 - 6)::int) n
                    from generate_series(1, 600)
                    union all values (0), ('NaN'), ('Infinity'), (999999999999999999), (1e18), (-9999999999999999.99);
                insert into edges (whole) select n from numbers; insert into edges (cents) select n from numbers;
                insert into edges (fine) select n from numbers;
                create temporary table times as select unnest('{infinity, -infinity, 0001-01-01, "0001-12-31 BC", 1582-10-10,
                    "1677-12-31 23:59:59.999999", 1678-01-01, "1969-12-31 23:59:59.5", "2261-12-31 23:59:59.999999", 2262-01-01,
                    "9999-12-31 23:59:59.999999", 10000-01-01, 294276-12-31}'::timestamp[]) t;
                insert into edges (day) select t from times; insert into edges (local) select t from times;
                insert into edges (coarse) select t at time zone 'UTC' from times""");
        Await.done(follower.catchUp());
        ColTable<Edges> loaded = ColTable.of(Edges.class);
        Follower load = start(loaded, feed, OnError.SKIP);
        Await.done(load.catchUp());

        assertThat(loaded.query().orderBy("id").list())
                .hasSizeGreaterThan(900)
                .isEqualTo(streamed.query().list());
        assertThat(load.status().skipped())
                .isPositive()
                .isEqualTo(follower.status().skipped());
    }

    @Test
    void twoKeysThatLoadAsOneStopTheFeed() {
        sql("alter table items alter id type text");
        Follower follower = start(items, PostgresFeed.of(database(), "items"), OnError.SKIP);
        Await.done(follower.catchUp());
        sql("insert into items values ('001', 'twin', 1)");

        assertThat(Await.failure(follower.catchUp())).hasMessageContaining("same key");
        assertThat(items.findByKey(1)).contains(new Item(1, "a", 10));
    }

    @Test
    void aTransactionPastTheLimitIsReloaded() {
        Follower follower = follow(items, "items");
        sql("insert into items select n, repeat(n::text, 400000), 1 from generate_series(100, 170) n");
        Await.done(follower.catchUp());

        assertThat(items.size()).isEqualTo(73);
        assertThat(follower.status().reloads()).isEqualTo(2);
    }

    @Test
    void aSourceThatIsFasterThanTheTableIsMadeToWait() {
        Follower follower = follow(items, "items");
        TableAccess.of(items).writer().maintain(draft -> {
            sql("""
                    do $$ begin for n in 100..499 loop
                        update items set note = repeat(n::text, 50000) where id = 1; commit;
                    end loop; end $$""");
            Await.until(() -> sql("select wait_event from pg_stat_activity where backend_type = 'walsender'")
                    .contains("WalSenderWriteData"));
            return 0;
        });
        assertEqualsSource(follower);

        assertThat(follower.status().applied()).isEqualTo(400);
    }

    @Test
    void pollingFindsARowThatIsCommittedAfterALaterOne() throws SQLException {
        sql("alter table items add updated_at timestamptz default now()");
        Jdbc all = Jdbc.from(database(), "select * from items");
        Follower follower = start(PollingFeed.of(all, "select * from items where updated_at >= ?", "updated_at"));
        try (Connection slow = database().getConnection()) {
            slow.setAutoCommit(false);
            sql(slow, "insert into items (id, stock) values (3, 3)");
            sql("insert into items (id, stock) values (4, 4)");
            assertEqualsSource(follower);
            slow.commit();
        }
        assertEqualsSource(follower);

        assertThat(items.size()).isEqualTo(4);
    }

    @Test
    void tablesShareOneSlotAndReloadAloneUnderWrites() {
        ColTable<Item> twin = ColTable.of(Item.class);
        Follower follower = follow(items, "items");
        Follower other = follow(twin, "items");
        CompletableFuture<?> writes = CompletableFuture.runAsync(() -> sql("""
                do $$ begin for n in 100..3099 loop
                    insert into items values (n, 'n', n); commit; perform pg_sleep(0.0002);
                end loop; end $$"""));
        while (!writes.isDone()) {
            Await.done(other.refresh());
        }
        writes.join();
        assertEqualsSource(follower);
        Await.done(other.catchUp());

        assertThat(twin.query().list()).isEqualTo(items.query().list());
        assertThat(slots()).hasSize(1);
        assertThat(other.status().reloads()).isGreaterThan(2);
        assertThat(follower.status().reloads()).isEqualTo(1);
        assertThat(follower.status().applied()).as("each change once").isEqualTo(3000);
    }

    @Test
    void oneFreeSlotIsEnoughForTwoTables() throws SQLException {
        try (Connection rival = database().getConnection()) {
            sql(rival, """
                    select pg_create_physical_replication_slot('taken' || n, false, true)
                    from generate_series(1, current_setting('max_replication_slots')::int) n""");
            Follower follower = start(PostgresFeed.of(database(), "items"));
            assertThat(Await.failure(follower.catchUp()).remedy()).contains("max_replication_slots = 20");
            sql(rival, "select pg_drop_replication_slot('taken1')");
            Await.until(() -> follower.status().ready());
            ColTable<Item> twin = ColTable.of(Item.class);
            Follower other = follow(twin, "items");
            Await.until(() -> follower.status().state() == State.LIVE);
            sql("insert into items values (3, 'c', 3)");
            assertEqualsSource(follower);
            Await.done(other.catchUp());

            assertThat(twin.size()).isEqualTo(3);

            sql("create table bad (like items including all); alter publication colql add table bad");
            Follower stopping = follow(ColTable.of(Item.class), "bad");
            Await.done(follower.catchUp());
            long reloads = follower.status().reloads();
            sql("insert into bad values (1, 'a', null)");
            Await.until(() -> String.valueOf(stopping.status().lastError()).contains("no free replication slot"));
            assertThat(follower.status().reloads()).isEqualTo(reloads);
        }
    }
}
