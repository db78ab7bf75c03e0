package io.colql.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.TableView;
import io.colql.internal.table.Invariants;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each version keeps its own cells, whichever of its pages are overridden, copied, or merged by a reader. */
@Tag("edges")
class OverridesTest {
    record Cell(@PrimaryKey int id, long wide, Integer narrow, int counting) {}

    private record Moment(TableView<Cell> view, List<Cell> rows) {}

    @Test
    void everyVersionReadsAsItWasWritten() {
        SplittableRandom random = new SplittableRandom(1);
        int size = 2 * Layout.PAGE_ROWS + 9;
        List<Cell> rows = new ArrayList<>(IntStream.range(0, size)
                .mapToObj(id -> new Cell(id, random.nextLong(), id % 100, id))
                .toList());
        ColTable<Cell> table = ColTable.of(Cell.class);
        table.insertMany(rows);
        List<Moment> history = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            Cell next = new Cell(
                    random.nextInt(size),
                    random.nextLong(),
                    random.nextInt(9) == 0 ? null : random.nextInt(step + 1),
                    random.nextInt(size));
            boolean abandoned = random.nextInt(5) == 0;
            Throwable thrown = catchThrowable(() -> table.write(transaction -> {
                transaction.upsert(next);
                if (abandoned) {
                    throw new CancellationException(
                            transaction.query().countBy("narrow").toString());
                }
            }));
            assertThat(thrown).matches(actual -> abandoned ? actual instanceof CancellationException : actual == null);
            rows.set(next.id(), abandoned ? rows.get(next.id()) : next);
            history.add(new Moment(table.snapshot(), List.copyOf(rows)));

            Moment past = history.get(random.nextInt(history.size()));
            assertThat(table.findByKey(next.id())).contains(rows.get(next.id()));
            assertThat(past.view().findByKey(next.id())).contains(past.rows().get(next.id()));
            if (step % 50 == 49) {
                assertThat(past.view().query().list()).isEqualTo(past.rows());
            }
        }
        Invariants.check(table);
        assertThat(table.query().list()).isEqualTo(rows);
    }
}
