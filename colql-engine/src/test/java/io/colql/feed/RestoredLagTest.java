package io.colql.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RestoredLagTest {
    record Item(@PrimaryKey int id) {}

    private static final Duration BEHIND = Duration.ofHours(3);

    private static Feed feedThatLags(Duration lag) {
        return sink -> {
            sink.upsert(new Item(1));
            sink.commit("17");
            while (sink.isOpen()) {
                long mark = sink.mark();
                sink.caughtUp(mark);
                sink.lag(lag);
                sink.pause(Duration.ofMinutes(1));
            }
        };
    }

    private static ColTable<Item> restoredFrom(ColTable<Item> table) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        table.writeTo(file);
        ColTable<Item> restored = ColTable.of(Item.class);
        restored.restore(new ByteArrayInputStream(file.toByteArray()));
        return restored;
    }

    @Test
    void theLagCountsFromTheRowsMomentThroughRestartsUntilTheFeedCatchesUp() {
        ColTable<Item> table = ColTable.of(Item.class);
        try (Follower follower = Follower.start(table, feedThatLags(BEHIND))) {
            Await.until(() -> follower.status().lagMillis() == BEHIND.toMillis());
        }
        for (int restart = 0; restart < 2; restart++) {
            table = restoredFrom(table);
            CompletableFuture<String> position = new CompletableFuture<>();
            try (Follower follower = Follower.start(table, sink -> {
                position.complete(sink.position());
                throw new IOException("down");
            })) {
                assertThat(position.join()).isEqualTo("17");
                assertThat(Duration.ofMillis(follower.status().lagMillis())).isCloseTo(BEHIND, Duration.ofMinutes(1));
            }
        }
        try (Follower follower = Follower.start(restoredFrom(table), feedThatLags(Duration.ZERO))) {
            Await.done(follower.catchUp());
            assertThat(follower.status().lagMillis()).isZero();
        }
    }
}
