package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.feed.Follower.OnError;
import io.colql.source.Jdbc;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A published table of two items, and followers that must leave no slot behind. */
abstract class PostgresFixture {
    record Item(@PrimaryKey int id, String note, int stock) {}

    final ColTable<Item> items = ColTable.of(Item.class);
    private final List<Follower> followers = new ArrayList<>();

    @BeforeEach
    void createItems() {
        PostgresServer.wipe();
        sql("""
                create table items (id int primary key, note text, stock int8, unused bytea);
                insert into items values (1, 'a', 10), (2, null, 20);
                create publication colql for table items""");
    }

    @AfterEach
    void leaveNoSlot() {
        followers.forEach(Follower::close);
        Await.until(() -> PostgresServer.slots().isEmpty());
    }

    Follower start(ColTable<?> table, Feed feed, OnError onError) {
        Follower follower = Follower.start(table, feed, onError);
        followers.add(follower);
        return follower;
    }

    Follower start(Feed feed) {
        return start(items, feed, OnError.STOP);
    }

    Follower follow(ColTable<?> table, String name) {
        Follower follower = start(table, PostgresFeed.of(database(), name), OnError.STOP);
        Await.done(follower.catchUp());
        return follower;
    }

    void assertEqualsSource(Follower follower) {
        Await.done(follower.catchUp());
        ColTable<Item> source = ColTable.of(Item.class);
        Jdbc.from(database(), "select * from items").replaceRowsOf(source);
        assertThat(items.query().orderBy("id").list())
                .isEqualTo(source.query().orderBy("id").list());
    }
}
