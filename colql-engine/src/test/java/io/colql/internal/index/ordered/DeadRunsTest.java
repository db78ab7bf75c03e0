package io.colql.internal.index.ordered;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.QueryInfo;
import io.colql.Sort;
import io.colql.SortedIndex;
import io.colql.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An ordered read skips the deleted head of an index, and only in versions where it is deleted. */
@Tag("edges")
class DeadRunsTest {
    record Task(@SortedIndex int priority) {}

    private static final int ROWS = 100 * Build.FENCE_STEP;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueueTakesEachTaskOnceAndAnOldViewStillHasThem(boolean descending) {
        List<QueryInfo> reports = new ArrayList<>();
        ColTable<Task> queue =
                ColTable.builder(Task.class).onQuery(reports::add).build();
        queue.replaceAll(
                IntStream.range(0, ROWS).mapToObj(i -> new Task(i * 7 % ROWS)).toList());
        Sort<Task> order =
                descending ? col(Task::priority).desc() : col(Task::priority).asc();
        TableView<Task> before = queue.snapshot();
        int step = ROWS / 400;

        for (int taken = 0; taken < ROWS / 10; taken += step) {
            assertThatThrownBy(() -> queue.write(transaction -> {
                        transaction.query().orderBy(order).limit(3L * step).delete();
                        throw new IllegalStateException(
                                transaction.query().orderBy(order).first().toString());
                    }))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(queue.query().orderBy(order).first()).contains(new Task(descending ? ROWS - 1 - taken : taken));
            assertThat(reports.get(reports.size() - 1).rowsScanned()).isLessThan(4);
            queue.query().orderBy(order).limit(step).delete();
        }

        assertThat(before.query().orderBy(order).first()).contains(new Task(descending ? ROWS - 1 : 0));
    }
}
