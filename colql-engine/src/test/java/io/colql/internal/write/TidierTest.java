package io.colql.internal.write;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Refusals;
import io.colql.SortedIndex;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.table.Invariants;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Version;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A large table is tidied on its executor while small writes go on, and no write pays for it. */
@Tag("edges")
class TidierTest {
    record Event(
            @PrimaryKey long id,
            @SortedIndex int amount,
            @EqualityIndex String note,
            OffsetDateTime at) {}

    private static final int ROWS = Tuning.INLINE_TIDY_ROWS + Tuning.INLINE_TIDY_ROWS / 4;

    private final ManualExecutor executor = new ManualExecutor();
    private final ManualClock clock = new ManualClock();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<Long, Event> model = new LinkedHashMap<>();
    private final int batch = UpdateLog.limit(ROWS) / 4;
    private ColTable<Event> events;

    private void start(Executor tasks) {
        events = ColTable.builder(Event.class)
                .sortedIndex("note+amount")
                .executor(tasks)
                .clock(clock)
                .build();
        Stream.generate(() -> event(random.nextLong())).limit(ROWS).forEach(event -> model.put(event.id(), event));
        events.replaceAll(model.values());
    }

    private Event event(long id) {
        OffsetDateTime at = Instant.ofEpochSecond(random.nextInt()).atOffset(ZoneOffset.ofHours(random.nextInt(-9, 9)));
        return new Event(id, random.nextInt(1000), "note " + random.nextLong(), random.nextInt(9) == 0 ? null : at);
    }

    private void write(int inserts, int updates, int deletes) {
        List<Event> rows = Stream.concat(
                        Stream.generate(random::nextLong).limit(inserts),
                        model.keySet().stream().skip(random.nextInt(500)).limit(updates))
                .map(this::event)
                .toList();
        List<Long> doomed =
                model.keySet().stream().skip(random.nextInt(500)).limit(deletes).toList();
        events.write(transaction -> {
            transaction.upsertMany(rows);
            transaction.where(col(Event::id).in(doomed)).delete();
        });
        rows.forEach(event -> model.put(event.id(), event));
        doomed.forEach(model::remove);
    }

    private void assertSound() {
        Invariants.check(events);
        assertThat(events.query().list()).isEqualTo(List.copyOf(model.values()));
    }

    /** Each needs another step first: a compaction, a sweep, or a rehash. */
    @ParameterizedTest
    @CsvSource({"1, 0, 2", "0, 1, 0", "2, 0, 0"})
    void theTwinFollowsTheWritesThatCameAfterItsStart(int inserts, int updates, int deletes) {
        start(executor);
        while (executor.pending() == 0) {
            write(inserts * batch, updates * batch / 2, deletes * batch);
        }
        long bytes = events.diagnostics().dataBytes();
        Version untidy = TableAccess.of(events).version();
        assertThat(Compaction.dueFor(untidy)).isNotNull();

        // The job ends while a transaction is open, so it has that one to follow under the lock.
        events.write(transaction -> {
            executor.runAll();
            List<Event> late =
                    List.of(event(1), event(2), event(model.keySet().iterator().next()));
            transaction.upsertMany(late);
            transaction.deleteByKey(1);
            late.stream().skip(1).forEach(event -> model.put(event.id(), event));
        });
        executor.runAll();

        assertThat(Compaction.dueFor(TableAccess.of(events).version())).isNull();
        assertThat(events.diagnostics().dataBytes()).matches(now -> now < bytes || deletes + updates == 0);
        assertSound();
    }

    @Test
    void aWindowStaysExactWhileAnotherThreadTidies() {
        start(ForkJoinPool.commonPool());
        for (long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
                events.diagnostics().epoch() < 4 && System.nanoTime() < end; ) {
            write(batch, batch / 8, batch);
        }
        events.write(transaction -> assertSound());

        assertThat(events.diagnostics().epoch()).isGreaterThanOrEqualTo(4);
    }

    @Test
    void aWriteTakesOverFromAnExecutorThatDroppedTheJob() {
        start(executor);
        while (executor.pending() == 0) {
            write(0, 0, batch);
        }
        executor.dropAll();
        write(0, 0, 1);
        assertThat(events.diagnostics().deletedRows()).isPositive();

        clock.advance(Duration.ofMinutes(1));
        write(0, 0, 1);

        assertThat(events.diagnostics().deletedRows()).isZero();
        assertSound();
    }

    @Test
    void aJobThatAReloadOvertookChangesNothing() {
        start(executor);
        while (executor.pending() == 0) {
            write(0, 0, batch);
        }
        events.write(transaction -> {
            executor.runAll();
            transaction.replaceAll(List.of(new Event(1, 1, "", null)));
        });

        assertThat(events.query().list()).containsExactly(new Event(1, 1, "", null));
    }

    @Test
    void aPoolThatGrowsByDegreesFindsEveryValueWhateverWasRolledBack() {
        record Word(@PrimaryKey String text) {}
        ColTable<Word> words =
                ColTable.builder(Word.class).executor(Runnable::run).build();
        for (int first = 0; first < 2 * ROWS; first += batch) {
            List<Word> next = IntStream.range(first, first + batch)
                    .mapToObj(number -> new Word("w" + number))
                    .toList();
            List<Word> doomed = Stream.concat(
                            next.stream().map(word -> new Word("not " + word)), Stream.of(next.get(0), next.get(0)))
                    .toList();
            Refusals.assertRefused(ErrorCode.DUPLICATE_KEY, () -> words.insertMany(doomed));
            words.insertMany(next);
        }

        assertThat(words.query().list())
                .hasSizeGreaterThanOrEqualTo(2 * ROWS)
                .allMatch(word -> words.findByKey(word.text()).isPresent());
        Invariants.check(words);
    }
}
