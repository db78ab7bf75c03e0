package io.colql.internal.live;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Change;
import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.ExpireAfter;
import io.colql.PrimaryKey;
import io.colql.internal.table.TableAccess;
import io.colql.testing.ManualClock;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RetentionTest {
    record Event(@PrimaryKey int id, @ExpireAfter("15m") Instant at) {}

    private final ManualClock clock = new ManualClock();
    private final BlockingQueue<Event> deleted = new LinkedBlockingQueue<>();

    private ColTable<Event> listenedTo(ColTable.Builder<Event> builder) {
        ColTable<Event> events = builder.clock(clock).build();
        events.onChange(changes -> changes.stream()
                .filter(change -> change.after() == null)
                .map(Change::before)
                .forEach(deleted::add));
        return events;
    }

    private int nextDeleted() throws InterruptedException {
        return deleted.poll(30, TimeUnit.SECONDS).id();
    }

    @Test
    void anIdleTableDeletesItsRowsAsTheyAge() throws InterruptedException {
        ColTable<Event> events = listenedTo(ColTable.builder(Event.class));
        events.insertMany(
                List.of(new Event(1, clock.instant().plusNanos(1)), new Event(2, clock.instant()), new Event(3, null)));

        clock.advance(Duration.ofMinutes(15));
        assertThat(nextDeleted()).isEqualTo(2);
        assertThat(events.size()).isEqualTo(2);

        clock.advance(Duration.ofDays(1));
        assertThat(nextDeleted()).isEqualTo(1);
        assertThat(events.query().list()).containsExactly(new Event(3, null));
    }

    @Test
    void theRowsInsertedFirstMakeRoomOnceTheExpiredOnesAreGone() throws InterruptedException {
        ColTable<Event> events = listenedTo(ColTable.builder(Event.class).maxRows(2));
        events.insertMany(List.of(
                new Event(9, null),
                new Event(8, null),
                new Event(7, clock.instant().minusSeconds(900)),
                new Event(6, null)));

        assertThat(List.of(nextDeleted(), nextDeleted())).containsExactly(7, 9);
        assertThat(events.query().list()).extracting(Event::id).containsExactly(8, 6);
    }

    @Test
    void anUnreachableTableIsCollected() throws InterruptedException {
        ReferenceQueue<Object> collected = new ReferenceQueue<>();
        WeakReference<Object> engine =
                new WeakReference<>(TableAccess.of(ColTable.of(Event.class)).writer(), collected);

        for (int attempt = 0; attempt < 50 && !engine.refersTo(null); attempt++) {
            System.gc();
            collected.remove(100);
        }

        assertThat(engine.refersTo(null)).isTrue();
    }

    @Test
    void aRuleThatCannotWorkIsRefused() {
        record Misspelt(@ExpireAfter("15 minutes") Instant at) {}
        record Local(@ExpireAfter("PT1H") LocalDateTime at) {}
        ColTable.Builder<Event> builder = ColTable.builder(Event.class);

        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Misspelt.class))
                .hasMessageContainingAll("'at'", "15m");
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> ColTable.of(Local.class))
                .hasMessageContainingAll("'at'", "Instant");
        assertRefused(ErrorCode.INVALID_COLUMN, () -> builder.expireAfter("when", Duration.ofHours(1)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> builder.expireAfter(col(Event::at), Duration.ofHours(-1)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> builder.maxRows(0));
    }
}
