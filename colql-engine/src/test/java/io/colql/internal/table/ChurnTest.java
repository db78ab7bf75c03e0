package io.colql.internal.table;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.EqualityIndex;
import io.colql.NumberColumn;
import io.colql.SortedIndex;
import io.colql.TableDiagnostics;
import io.colql.TextColumn;
import io.colql.UniqueIndex;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Far more passes through a table than its capped heap could hold. The heap levels off, and the table knows its size. */
@Tag("slow")
class ChurnTest {
    record Event(
            @SortedIndex long id,
            @UniqueIndex String name,
            @EqualityIndex int group) {}

    private static final int BATCH = 1_000;
    private static final int CHECKPOINTS = 10;
    private static final NumberColumn<Event, Long, Long> ID = col(Event::id);
    private static final TextColumn<Event> NAME = col(Event::name);

    /** Otherwise a full collection may leave dead objects in place, which would be measured. */
    private static final String EXACT_HEAP = "-XX:MarkSweepDeadRatio=0";

    enum Churn {
        SLIDING_WINDOW(400, 50_000),
        ONE_KEY(50_000, 1_000_000),
        OVERWRITTEN_TEXT(200, 10_000),
        RELOADS(20, 100),
        ROLLED_BACK_BATCHES(200, 10_000);

        final int quickRounds;
        final int longRounds;

        Churn(int quickRounds, int longRounds) {
            this.quickRounds = quickRounds;
            this.longRounds = longRounds;
        }

        void round(ColTable<Event> table, int window, long round) {
            long next = window + round * BATCH;
            switch (this) {
                case SLIDING_WINDOW -> {
                    table.insertMany(events(next, BATCH));
                    assertThat(table.where(ID.lt(next + BATCH - window)).delete())
                            .isEqualTo(BATCH);
                }
                case ONE_KEY -> {
                    table.deleteBy(NAME, nameOf(7));
                    table.insert(new Event(round, nameOf(7), 7));
                    assertThat(table.findBy(NAME, nameOf(7)).orElseThrow().id()).isEqualTo(round);
                }
                case OVERWRITTEN_TEXT ->
                    table.query()
                            .offset(next % window)
                            .limit(BATCH)
                            .update(event -> new Event(event.id(), nameOf(next + event.id() % BATCH), event.group()));
                case RELOADS -> table.replaceAll(events(next, window));
                case ROLLED_BACK_BATCHES ->
                    assertThatThrownBy(() -> table.write(transaction -> {
                                transaction.where(ID.lt(10)).delete();
                                transaction.insertMany(events(0, 10));
                                transaction.insertMany(events(next, BATCH));
                                transaction.insertMany(events(next, 1));
                            }))
                            .isInstanceOf(ColqlException.class);
            }
        }
    }

    @Test
    void theHeapLevelsOffAndMatchesTheReportedBytes() throws Exception {
        ChildJvm.run(ChurnTest.class, List.of("-Xmx16m", EXACT_HEAP, ChildJvm.QUICK_START));
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void alsoThroughAWindowOfAHundredThousandRows(Churn churn) throws Exception {
        ChildJvm.run(ChurnTest.class, List.of("-Xmx64m", EXACT_HEAP), churn.name());
    }

    /** Runs the long form of the churn that is named, or else the quick form of each. */
    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            run(Churn.valueOf(arguments[0]), 100_000, Churn.valueOf(arguments[0]).longRounds);
        } else {
            Arrays.stream(Churn.values()).forEach(churn -> run(churn, 10_000, churn.quickRounds));
        }
    }

    @SuppressWarnings("UnnecessaryAsync") // The reference lets go of the table for certain, where a local might not.
    private static void run(Churn churn, int window, int rounds) {
        AtomicReference<ColTable<Event>> table = new AtomicReference<>(ColTable.builder(Event.class)
                .executor(Runnable::run)
                .scanThreads(1)
                .build());
        table.get().replaceAll(events(0, window));
        long loaded = reportedBytes(table.get());
        long[] heap = new long[CHECKPOINTS];
        long[] millis = new long[CHECKPOINTS];
        long[] reported = new long[CHECKPOINTS];
        for (int checkpoint = 0, round = 0; checkpoint < CHECKPOINTS; checkpoint++) {
            long start = System.nanoTime();
            for (; round < rounds / CHECKPOINTS * (checkpoint + 1); round++) {
                churn.round(table.get(), window, round);
            }
            millis[checkpoint] = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            assertThat(table.get().size()).isEqualTo(window);
            reported[checkpoint] = reportedBytes(table.get());
            heap[checkpoint] = usedHeap();
        }
        Invariants.check(table.get());
        long withTable = usedHeap();
        table.set(null);
        long measured = withTable - usedHeap();
        long last = reported[CHECKPOINTS - 1];
        System.out.printf(
                "%s: %d rounds; reports %d bytes, holds %d; heap %s; ms %s%n",
                churn, rounds, last, measured, Arrays.toString(heap), Arrays.toString(millis));

        assertThat(last).isCloseTo(measured, withinPercentage(10));
        assertThat(Arrays.stream(reported).max().orElseThrow()).isLessThan(loaded * 5 / 2);
        assertThat((heap[CHECKPOINTS - 1] - last) - (heap[0] - reported[0]))
                .as("growth of the heap that the table does not report")
                .isLessThan(loaded / 5);
    }

    private static Iterable<Event> events(long from, int count) {
        return () -> LongStream.range(from, from + count)
                .mapToObj(id -> new Event(id, nameOf(id), (int) (id % 1_000)))
                .iterator();
    }

    private static String nameOf(long id) {
        return "an event that is called " + (1_000_000_000 + id);
    }

    private static long reportedBytes(ColTable<?> table) {
        TableDiagnostics diagnostics = table.diagnostics();
        return diagnostics.dataBytes() + diagnostics.indexBytes();
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
