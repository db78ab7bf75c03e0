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
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
