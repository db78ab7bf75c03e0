package io.colql.internal.table;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.NumberColumn;
import io.colql.Query;
import io.colql.SortedIndex;
import io.colql.TableDiagnostics;
import io.colql.UniqueIndex;
import io.colql.testing.ManualClock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each operation on a really full heap, with more and more room, until it gets all the way through. */
@Tag("slow")
class OutOfMemoryTest {
    record Item(
            @UniqueIndex long id,
            @EqualityIndex String name,
            @SortedIndex int price) {}

    private static final int ROWS = 5_000;
    private static final NumberColumn<Item, Long, Long> ID = col(Item::id);
    private static final List<Item> FIRST = items(0, "first");
    private static final List<Item> OVERLAPPING = items(ROWS / 2, "overlapping");
    private static final List<Item> LATER = items(ROWS, "later");
    private static final List<String> OPTIONS = List.of("-Xmx16m", ChildJvm.QUICK_START);
    private static final Logger LOGGER = Logger.getLogger("io.colql");

    enum Step {
        INSERT,
        COMPACTION,
        RELOAD,
        UPSERT,
        UPDATE,
        DELETE,
        RESTORE,
        REBUILD;

        /** Returns the operation, which calls {@code squeeze} at the point from which memory is short. */
        Runnable on(ColTable<Item> table, Runnable squeeze) {
            ByteArrayOutputStream saved = new ByteArrayOutputStream();
            if (this == RESTORE) {
                ColTable<Item> other = ColTable.of(Item.class);
                other.insertMany(LATER);
                other.writeTo(saved);
            } else if (this == REBUILD) {
                table.insertMany(LATER);
            }
            Query<Item> half = table.where(ID.lt(ROWS / 2));
            return () -> {
                if (this != COMPACTION) {
                    squeeze.run();
                }
                switch (this) {
                    case INSERT -> table.insertMany(LATER);
                    case COMPACTION ->
                        table.write(transaction -> {
                            transaction.where(ID.lt(ROWS / 2)).delete();
                            squeeze.run();
                        });
                    case RELOAD -> table.replaceAll(LATER);
                    case UPSERT -> table.upsertMany(OVERLAPPING);
                    case UPDATE -> half.update(item -> new Item(-1 - item.id(), "new" + item.id(), 1));
                    case DELETE -> half.delete();
                    case RESTORE -> table.restore(new ByteArrayInputStream(saved.toByteArray()));
                    case REBUILD -> table.requestRebuild();
                }
            };
        }
    }

    @Test
    void aWriteACompactionAndALoadLeaveTheTableWholeAndUsable() throws Exception {
        ChildJvm.run(OutOfMemoryTest.class, OPTIONS, "16", "INSERT", "COMPACTION", "RELOAD");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void soDoesEveryOperationWhereverMemoryEnds(Step step) throws Exception {
        ChildJvm.run(OutOfMemoryTest.class, OPTIONS, "1.2", step.name());
    }

    /** Takes the factor by which the room grows, and the steps to try. */
    public static void main(String[] arguments) {
        LOGGER.setLevel(Level.OFF);
        for (int i = 1; i < arguments.length; i++) {
            Step step = Step.valueOf(arguments[i]);
            // A run with room first, since the JVM never retries a class whose initializer failed.
            ColTable<Item> twin = newTable(new ManualClock());
            step.on(twin, () -> {}).run();
            int expected = twin.query().list().hashCode();
            int trials = 0;
            for (double room = 0;
                    !attempt(step, (int) room, expected);
                    room = (room + 64) * Double.parseDouble(arguments[0])) {
                trials++;
            }
            assertThat(trials).as("runs of %s that were cut short", step).isGreaterThan(1);
            System.out.println(step + " ran out of memory at " + trials + " points");
        }
    }

    /** Returns whether the step, and the tidying after it, had all the memory that they needed. */
    private static boolean attempt(Step step, int room, int expected) {
        ManualClock clock = new ManualClock();
        ColTable<Item> table = newTable(clock);
        Ballast ballast = new Ballast(room);
        Runnable operation = step.on(table, ballast::fillOnce);
        int before = table.query().list().hashCode();
        boolean threw = false;
        try {
            operation.run();
        } catch (OutOfMemoryError exhausted) {
            threw = true;
        }
        ballast.drop();

        Invariants.check(table);
        assertThat(table.query().list().hashCode())
                .as("the rows after %s with %d bytes, which threw: %s", step, room, threw)
                .isEqualTo(threw ? before : expected);
        boolean complete = !threw && isTidy(table, step == Step.REBUILD);
        clock.advance(Duration.ofMinutes(1));
        if (threw) {
            operation.run();
        }
        table.deleteBy(ID, Long.MIN_VALUE);
        table.requestRebuild();
        clock.advance(Duration.ofMinutes(1));
        table.requestRebuild();
        assertThat(table.query().list().hashCode()).isEqualTo(expected);
        assertThat(isTidy(table, true))
                .as("recovered from %s with %d bytes", step, room)
                .isTrue();
        Invariants.check(table);
        return complete;
    }

    private static boolean isTidy(ColTable<Item> table, boolean indexesToo) {
        TableDiagnostics now = table.diagnostics();
        return now.deletedRows() == 0
                && (!indexesToo || now.indexes().stream().allMatch(index -> index.state() == IndexState.FRESH));
    }

    private static ColTable<Item> newTable(Clock clock) {
        ColTable<Item> table = ColTable.builder(Item.class)
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.SYNC))
                .clock(clock)
                .build();
        table.replaceAll(FIRST);
        return table;
    }

    private static List<Item> items(int from, String name) {
        return IntStream.range(from, from + ROWS)
                .mapToObj(id -> new Item(id, name + id, id * 31 % 1_000))
                .toList();
    }

    /** Fills the heap but for some room. */
    private static final class Ballast {
        private final int room;
        private Object[] chain;
        private boolean used;

        Ballast(int room) {
            this.room = room;
        }

        void fillOnce() {
            if (used) {
                return;
            }
            used = true;
            Object[] reserve = {new byte[room]};
            for (int length = 1 << 14; length > 0; length >>= 7) {
                try {
                    while (true) {
                        Object[] link = new Object[length];
                        link[0] = chain;
                        chain = link;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces may still fit.
                }
            }
            reserve[0] = null;
        }

        void drop() {
            chain = null;
        }
    }
}
