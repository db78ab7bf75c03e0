package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.feed.FeedStatus.State;
import io.colql.feed.Follower.OnError;
import io.colql.source.Jdbc;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.sqlite.SQLiteDataSource;

class PollingFeedTest {
    private static final String CHANGES = "select * from customers where updated_at >= ?";

    record Customer(@PrimaryKey int id, @ColqlType("string") String name) {}

    private final ColTable<Customer> customers = ColTable.of(Customer.class);
    private DataSource database;
    private Follower follower;

    @BeforeEach
    void createCustomers() throws SQLException {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:polling;DB_CLOSE_DELAY=-1");
        database = h2;
        sql("drop all objects");
        create("timestamp");
        put(1, "'Ann'", "12:00:00");
    }

    @AfterEach
    void close() {
        follower.close();
    }

    private void create(String timeType) throws SQLException {
        sql("create table customers (id int primary key, name varchar, updated_at " + timeType + ", deleted boolean)");
    }

    private void sql(String sql) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private void put(int id, String name, String time) throws SQLException {
        sql("delete from customers where id = " + id);
        sql("insert into customers values (" + id + ", " + name + ", '2024-05-01 " + time + "', false)");
    }

    /** Polls only when asked to. */
    private PollingFeed feed(String all) {
        return PollingFeed.of(Jdbc.from(database, all), CHANGES, "updated_at")
                .deletedColumn("deleted")
                .interval(Duration.ofDays(1));
    }

    private void start(OnError onError) {
        follower = Follower.start(customers, feed("select * from customers"), onError);
        Await.done(follower.catchUp());
    }

    private void assertNames(String... names) {
        Await.done(follower.catchUp());
        assertThat(customers.query().list()).extracting(Customer::name).containsExactlyInAnyOrder(names);
    }

    @Test
    void itPollsByItself() throws SQLException {
        follower = Follower.start(customers, feed("select * from customers").interval(Duration.ofMillis(5)));
        Await.until(() -> follower.status().ready());
        put(2, "'Bob'", "12:00:01");

        Await.until(() -> customers.size() == 2);
    }

    @Test
    void aLateCommitArrivesWithinTheOverlapAndARefreshMendsTheRest() throws SQLException {
        put(9, "'Gone'", "11:00:00");
        start(OnError.STOP);
        put(2, "'Late'", "11:59:30");
        put(3, "'Too late'", "11:59:29");
        put(1, "'Same time'", "12:00:00");
        sql("delete from customers where id = 9");
        assertNames("Same time", "Late", "Gone");

        Await.done(follower.refresh());
        assertNames("Same time", "Late", "Too late");
    }

    @Test
    void aCheckMendsWhatPollsCannotSeeAndCountsOnlyThat() throws SQLException {
        put(8, "'Old name'", "11:00:00");
        put(9, "'Gone'", "11:00:00");
        follower = Follower.start(customers, feed("select * from customers").checkInterval(Duration.ofMillis(5)));
        Await.done(follower.catchUp());
        sql("""
                delete from customers where id = 9; update customers set name = 'New name' where id = 8;
                insert into customers values (3, 'Too late', '2024-05-01 11:00:00', false)""");
        for (int id = 100; id < 150; id++) {
            sql("insert into customers values (" + id + ", 'Polled', '2024-05-01 12:00:01', false)");
        }
        Await.until(() -> follower.status().mended() >= 3 && customers.size() == 53);

        assertThat(customers.query().distinct("name"))
                .containsExactlyInAnyOrder("Ann", "New name", "Too late", "Polled");
        assertThat(follower.status())
                .extracting(FeedStatus::state, FeedStatus::mended, FeedStatus::reloads)
                .containsExactly(State.LIVE, 3L, 1L);
    }

    @Test
    void rowsFromASnapshotAreCheckedAtOnce() throws SQLException {
        start(OnError.STOP);
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        customers.writeTo(snapshot);
        follower.close();
        sql("delete from customers");
        customers.restore(new ByteArrayInputStream(snapshot.toByteArray()));
        follower = Follower.start(customers, feed("select * from customers"));

        Await.until(() -> customers.size() == 0);
        assertThat(follower.status().reloads()).isZero();
    }

    @ParameterizedTest
    @EnumSource(OnError.class)
    void aUniqueValueOfARowThatWasReallyDeletedCanBeTaken(OnError onError) throws SQLException {
        customers.createUniqueIndex("name");
        follower = Follower.start(customers, feed("select * from customers"), onError);
        Await.done(follower.catchUp());
        sql("delete from customers");
        put(2, "'Ann'", "12:00:01");
        Await.done(follower.catchUp());
        assertThat(customers.query().list()).containsExactly(new Customer(2, "Ann"));
        assertThat(follower.status().lastError()).isNull();

        put(3, "'Ann'", "12:00:02");
        follower.catchUp().exceptionally(stopped -> null).join();
        assertThat(follower.status().lastError()).contains("unique index");
        assertThat(customers.query().list()).containsExactly(new Customer(2, "Ann"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timestamp | localtimestamp | localtimestamp + interval '1' year
            timestamp | localtimestamp | localtimestamp + interval '1' hour
            timestamp with time zone | current_timestamp | current_timestamp + interval '10' minute
            date | current_date | current_date + 400
            bigint | 7 | 9000000000000000000
            """)
    void aStampFromTheFutureHidesNothing(String type, String now, String future) throws SQLException {
        sql("drop table customers");
        create(type);
        sql("insert into customers select x, 'Old', " + (type.equals("bigint") ? "1" : now)
                + ", null from system_range(1, 500)");
        sql("insert into customers values (-1, 'Ahead', " + future + ", null)");
        start(OnError.STOP);
        sql("insert into customers values (-2, 'Ahead', " + future + ", null)");
        Await.done(follower.catchUp());
        sql("insert into customers values (0, 'Next', " + now + ", null)");
        Await.done(follower.catchUp());

        assertThat(customers.size()).isEqualTo(503);
        assertThat(follower.status().mended()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        ", 2024-10-27 02:59:00, 2024-10-27 02:05:00",
        "Europe/Berlin, 2024-10-27 02:59:00, 2024-10-27 02:05:00",
        ", 2024-11-03 01:59:00, 2024-11-03 01:00:00",
        "Europe/Berlin, 2024-03-31 03:00:10, 2024-03-31 01:59:55"
    })
    void aChangeOfTheClocksHidesNothing(ZoneId zone, String first, String second) throws SQLException {
        sql("update customers set updated_at = '" + first + "'");
        Jdbc all = Jdbc.from(database, "select * from customers");
        follower =
                Follower.start(customers, PollingFeed.of(zone == null ? all : all.zone(zone), CHANGES, "updated_at"));
        Await.done(follower.catchUp());
        sql("insert into customers values (2, 'Bob', '" + second + "', null)");

        assertNames("Ann", "Bob");
    }

    @Test
    void twoKeysThatLoadAsOneStopTheFeedEvenIfItSkips() throws SQLException {
        sql("alter table customers alter id varchar(9); insert into customers values ('001', 'Bob', null, null)");
        follower = Follower.start(customers, feed("select * from customers"), OnError.SKIP);

        assertThat(Await.failure(follower.catchUp())).hasMessageContaining("same key");
        sql("delete from customers where id = '001'");
        Await.until(() -> follower.status().state() == State.LIVE);
        assertNames("Ann");
    }

    @Test
    void aColumnThatMayBeMissingCanBeDroppedButNotRenamed() throws SQLException {
        record Loose(@PrimaryKey int id, String name) {}
        ColTable<Loose> loose = ColTable.of(Loose.class);
        Jdbc all = Jdbc.from(database, "select * from customers").allowMissingColumns();
        follower = Follower.start(loose, PollingFeed.of(all, CHANGES, "updated_at"));
        Await.done(follower.catchUp());
        sql("alter table customers alter name rename to title");

        assertThat(Await.failure(follower.catchUp()).column()).isEqualTo("name");
        assertThat(loose.query().list()).containsExactly(new Loose(1, "Ann"));
        sql("alter table customers drop title");
        Await.until(() -> loose.query().list().equals(List.of(new Loose(1, null))));
    }

    @Test
    void aRowMarkedAsDeletedGoesWhateverItsOtherCellsHold() throws SQLException {
        put(2, "null", "12:00:00");
        sql("update customers set deleted = true where id = 2");
        start(OnError.STOP);
        assertNames("Ann");
        sql("update customers set deleted = true, name = null");
        assertNames();
        put(1, "'Back'", "12:00:01");
        assertNames("Back");
    }

    @Test
    void aRowThatTheOverlapBringsAgainCountsOnce() throws SQLException {
        start(OnError.SKIP);
        long before = follower.status().applied();
        put(2, "'Bob'", "12:00:01");
        put(3, "null", "12:00:02");
        for (int poll = 0; poll < 3; poll++) {
            assertNames("Ann", "Bob");
        }

        assertThat(follower.status().applied()).isEqualTo(before + 1);
        assertThat(follower.status().skipped()).isEqualTo(1);
    }

    @Test
    void aRefusedRowStopsTheFeedWithoutHalfAPoll() throws SQLException {
        start(OnError.STOP);
        put(2, "'Bob'", "12:00:01");
        put(3, "null", "12:00:02");
        FeedException failure = Await.failure(follower.catchUp());

        assertThat(failure.code()).isEqualTo(ErrorCode.NULL_VALUE);
        assertThat(failure.place()).isEqualTo("the query of changes, row 3");
        assertThat(customers.size()).isEqualTo(1);
    }

    @Test
    void itGoesOnAfterABreakWithoutAReload() throws SQLException {
        start(OnError.STOP);
        sql("alter table customers rename to away");
        var waiting = follower.catchUp();
        Await.until(() -> follower.status().state() == State.RECOVERING);
        assertThat(follower.status().lastError()).contains("SQL state").doesNotContainIgnoringCase("select");
        sql("update away set name = 'Anna'; alter table away rename to customers");
        Await.done(waiting);

        assertNames("Anna");
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"select * from customers, 0", "select * from customers where id > 0, 1"})
    void aSnapshotSparesTheLoadOnlyOfTheSameQueries(String all, int reloads) throws SQLException {
        start(OnError.STOP);
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        customers.writeTo(snapshot);
        follower.close();
        put(2, "'Bob'", "12:00:01");
        customers.restore(new ByteArrayInputStream(snapshot.toByteArray()));
        follower = Follower.start(customers, feed(all));

        assertNames("Ann", "Bob");
        assertThat(follower.status().reloads()).isEqualTo(reloads);
    }

    @ParameterizedTest
    @CsvSource({
        "bigint, 5, 6",
        "'numeric(20, 1)', 0.5, 0.6",
        "date, current_date, current_date + 1",
        "timestamp with time zone, current_timestamp, current_timestamp"
    })
    void anEmptyTableFillsByAnyKindOfColumn(String type, String first, String second) throws SQLException {
        sql("drop table customers");
        create(type);
        start(OnError.STOP);
        sql("insert into customers values (1, 'Ann', " + first + ", null)");
        assertNames("Ann");
        sql("update customers set name = 'Anna', updated_at = " + second);
        assertNames("Anna");
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @Test
    void itPollsTimesThatAreKeptAsText(@TempDir Path folder) throws SQLException {
        SQLiteDataSource sqlite = new SQLiteDataSource();
        sqlite.setUrl("jdbc:sqlite:" + folder.resolve("shop.db"));
        database = sqlite;
        create("datetime");
        put(1, "'Ann'", "12:00:00");
        start(OnError.STOP);
        put(2, "'Late'", "11:59:45");
        put(3, "'Too late'", "11:00:00");

        assertNames("Ann", "Late");
    }

    @ParameterizedTest
    @CsvSource({
        "'select id, name, deleted from customers'",
        "'select id, name, deleted, name as updated_at from customers'"
    })
    void theColumnMustBeSelectedAndOrdered(String all) {
        follower = Follower.start(customers, feed(all));
        FeedException failure = Await.failure(follower.catchUp());

        assertThat(failure.code()).isEqualTo(ErrorCode.SCHEMA_MISMATCH);
        assertThat(failure.column()).isEqualTo("updated_at");
    }
}
