package io.colql;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A page that goes on behind a deleted row neither repeats nor skips the rows that tie with it. */
@Tag("edges")
class AfterTest {
    record Task(@PrimaryKey int id, Integer rank, String note) {}

    /** The keys are not in insertion order. The first half has the rank 0, and the second none. */
    private final List<Task> rows = IntStream.range(0, 400)
            .mapToObj(i -> new Task(i * 7 % 400, i < 200 ? 0 : null, "n" + i % 2))
            .toList();

    private final ColTable<Task> tasks = ColTable.of(Task.class);
    private final Query<Task> byRank = tasks.query().orderBy("rank");

    @BeforeEach
    void fill() {
        tasks.insertMany(rows);
    }

    @Test
    void aPlaceThatWasCompactedAwayIsRefusedWhileRowsTieWithIt() {
        Query<Task> madeBefore = byRank.after(rows.get(150));
        compactAway(40, 151);

        assertRefused(ErrorCode.INVALID_QUERY, madeBefore::list).hasMessageContaining("end the order with the key, id");
        assertRefused(ErrorCode.INVALID_QUERY, byRank.after(rows.get(150))::count);
        assertThat(madeBefore.where(col(Task::rank).isNull()).list()).isEqualTo(rows.subList(200, 400));
        assertThat(byRank.orderBy("id")
                        .after(rows.get(150))
                        .first()
                        .orElseThrow()
                        .id())
                .isEqualTo(252);
    }

    @Test
    void nullsTieToo() {
        compactAway(220, 350);

        assertRefused(ErrorCode.INVALID_QUERY, byRank.after(rows.get(300))::list);
    }

    @Test
    void aLostPlaceThatNoRowTiesWithDoesNotMatter() {
        compactAway(0, 200);

        assertThat(byRank.after(rows.get(150)).list()).isEqualTo(rows.subList(200, 400));
    }

    @Test
    void aKeyThatWasInsertedAgainIsToldApartByItsValues() {
        Task old = rows.get(10);
        Task again = new Task(old.id(), 0, "again");
        tasks.deleteByKey(old.id());
        tasks.insert(again);

        assertThat(byRank.after(old).first()).contains(rows.get(11));
        assertThat(byRank.after(again).first()).contains(rows.get(200));

        tasks.deleteByKey(old.id());
        tasks.insert(old);

        assertRefused(ErrorCode.INVALID_QUERY, byRank.after(old)::list);
    }

    private void compactAway(int from, int to) {
        tasks.where(col(Task::id)
                        .in(rows.subList(from, to).stream().map(Task::id).toList()))
                .delete();
        assertThat(tasks.diagnostics().deletedRows()).isZero();
    }
}
