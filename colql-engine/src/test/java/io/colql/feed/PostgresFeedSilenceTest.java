package io.colql.feed;

import static io.colql.feed.PostgresServer.database;
import static io.colql.feed.PostgresServer.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.feed.FeedStatus.State;
import io.colql.feed.Follower.OnError;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** The lag is true, whatever goes silent. */
@EnabledIfSystemProperty(named = PostgresServer.URL, matches = ".+")
class PostgresFeedSilenceTest extends PostgresFixture {
    private static PGSimpleDataSource through(SilentProxy proxy) {
        PGSimpleDataSource source = database();
        source.setPortNumbers(new int[] {proxy.port()});
        return source;
    }

    private static SilentProxy proxy() throws IOException {
        return new SilentProxy(database().getPortNumbers()[0]);
    }

    /** Waits until the lag has grown and fallen again so often. */
    private static void awaitHeartbeats(Follower follower, int beats) {
        for (int beat = 0; beat < beats; beat++) {
            Await.until(() -> follower.status().lagMillis() > 300);
            Await.until(() -> follower.status().lagMillis() < 300);
        }
    }

    @Test
    void anIdleFeedsHeartbeatWritesNothing() {
        Follower follower = follow(items, "items");
        sql("select pg_create_logical_replication_slot('witness', 'pgoutput')");
        try {
            awaitHeartbeats(follower, 4);

            assertThat(sql("""
                    select count(*) from pg_logical_slot_peek_binary_changes('witness', null, null,
                        'proto_version', '1', 'publication_names', 'colql', 'messages', 'true')
                    where get_byte(data, 0) not in (ascii('B'), ascii('C'))""")).containsExactly("0");
            assertThat(follower.status().reloads()).isEqualTo(1);
        } finally {
            sql("select pg_drop_replication_slot('witness')");
        }
    }

    private void assertSeesSilence(Follower follower, Runnable ending) {
        try {
            Await.until(() -> follower.status().lagMillis() > 2000);
            Await.until(() -> follower.status().state() == State.RECOVERING);
            assertThat(follower.status().lastError()).contains("silent");
            assertThat(follower.status().lagMillis()).isGreaterThanOrEqualTo(8000);
        } finally {
            ending.run();
        }
        Await.until(() ->
                follower.status().state() == State.LIVE && follower.status().lagMillis() < 1000);
        assertThat(follower.status().reloads()).isEqualTo(1);
    }

    @Test
    void aStoppedSenderShowsEvenIfNothingIsWritten() {
        Follower follower = follow(items, "items");
        String sender = sql("select pid from pg_stat_replication").get(0);
        signal("STOP", sender);

        assertSeesSilence(follower, () -> signal("CONT", sender));
    }

    /** Through the server, whose user owns the process. */
    private static void signal(String name, String process) {
        sql("copy (select) to program 'cat >/dev/null; kill -" + name + " " + Integer.parseInt(process) + "'");
    }

    @Test
    void aSilentProxyShows() throws IOException {
        try (SilentProxy proxy = proxy()) {
            Follower follower = start(PostgresFeed.of(through(proxy), "items"));
            Await.done(follower.catchUp());
            proxy.pause(true);

            assertSeesSilence(follower, () -> proxy.pause(false));
        }
    }

    @Test
    void aLoadWhoseConnectionIsLostIsTriedAgainWhileTheOthersGoOn() throws IOException {
        try (SilentProxy proxy = proxy()) {
            Follower follower = start(PostgresFeed.of(through(proxy), "items"));
            Await.done(follower.catchUp());
            proxy.loseAt("to stdout");
            ColTable<Item> twin = ColTable.of(Item.class);
            CompletableFuture<Void> loaded = start(twin, PostgresFeed.of(through(proxy), "items"), OnError.STOP)
                    .catchUp();
            Await.until(proxy::hasLost);
            sql("insert into items values (3, 'c', 3)");
            assertEqualsSource(follower);

            assertThat(loaded).isNotDone();
            Await.done(loaded);
            assertThat(twin.size()).isEqualTo(3);
        }
    }
}
