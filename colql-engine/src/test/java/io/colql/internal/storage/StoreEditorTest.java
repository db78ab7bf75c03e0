package io.colql.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.internal.util.Limits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores share arrays that the writer appends to, yet none ever changes, whatever later edits do or abandon. */
@Tag("edges")
class StoreEditorTest {
    private record Cells(Long number, String text) {}

    /** A store, and its rows by id; null stands for a deleted one. */
    private record Moment(Store store, List<Cells> rows) {}

    private SplittableRandom random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void everyEarlierStoreStaysAsItWas(long seed) {
        random = new SplittableRandom(seed);
        ColumnData[] columns = {ColumnData.empty(Encoding.EXACT), ColumnData.empty(Encoding.INTERNED)};
        List<Moment> history = new ArrayList<>(List.of(new Moment(Store.adopt(columns, 0), List.of())));
        columns[1].pool().commit();
        for (int step = 0; step < 60; step++) {
            Moment latest = history.get(history.size() - 1);
            Moment next = edit(latest, step);
            if (random.nextInt(3) == 0) {
                latest.store().column(1).pool().rollBack();
            } else {
                next.store().column(1).pool().commit();
                history.add(next);
            }
        }
        history.forEach(StoreEditorTest::assertIntact);
    }

    @Test
    void rowsAndRowIdsAreLimited() {
        StoreEditor full = new StoreEditor("test", Store.adopt(new ColumnData[0], Limits.ROWS - 1));
        full.endRows(1);
        assertThatThrownBy(() -> full.endRows(1)).hasMessageContaining("at most 1000000000 rows");

        Store holey =
                new Store(new ColumnData[0], Store.adopt(new ColumnData[0], 0).deleted(), 2 * Limits.ROWS - 1, 0);
        StoreEditor outOfIds = new StoreEditor("test", holey);
        outOfIds.endRows(1);
        assertThatThrownBy(() -> outOfIds.endRows(1)).hasMessageContaining("at most 2000000000 row ids");
    }

    private Moment edit(Moment base, int step) {
        StoreEditor editor = new StoreEditor("test", base.store());
        List<Cells> rows = new ArrayList<>(base.rows());
        // The range of the numbers grows with each step, so that pages are repacked through every width.
        int bits = Math.min(Long.SIZE, 1 + random.nextInt(step + 8));
        int appends = random.nextInt(random.nextInt(12) == 0 ? Layout.PAGE_ROWS : 20);
        for (int i = 0; i < appends; i++) {
            rows.add(set(editor, editor.nextRow(), bits));
            editor.endRows(1);
        }
        for (int i = 0; i < 5 && !rows.isEmpty(); i++) {
            int row = random.nextBoolean() ? random.nextInt(rows.size()) : rows.size() - 1;
            rows.set(row, rows.get(row) == null ? null : set(editor, row, bits));
        }
        int from = random.nextInt(rows.size() + 1);
        int to = Math.min(rows.size(), from + (random.nextInt(10) == 0 ? 2 * Layout.PAGE_ROWS : 1));
        editor.delete(
                IntStream.range(from, to).filter(row -> rows.get(row) != null).toArray());
        Collections.fill(rows.subList(from, to), null);
        return new Moment(editor.toStore(), rows);
    }

    private Cells set(StoreEditor editor, int row, int bits) {
        Cells cells = new Cells(
                random.nextInt(10) == 0 ? null : random.nextLong() >> (Long.SIZE - bits),
                random.nextInt(10) == 0 ? null : "é".repeat(random.nextInt(4)) + random.nextInt(300));
        if (cells.number() == null) {
            editor.column(0).setNull(row);
        } else {
            editor.column(0).set(row, cells.number());
        }
        ColumnEditor texts = editor.column(1);
        if (cells.text() == null) {
            texts.setNull(row);
        } else {
            texts.set(row, texts.pool().intern(cells.text(), text -> text.getBytes(StandardCharsets.UTF_8)));
        }
        return cells;
    }

    private static void assertIntact(Moment moment) {
        Store store = moment.store();
        StoreInvariants.checkDeleteMarks(store);
        StoreInvariants.checkColumn(store, 0, true);
        StoreInvariants.checkColumn(store, 1, true);
        ColumnData numbers = store.column(0);
        ColumnData texts = store.column(1);
        assertThat(IntStream.range(0, store.rowLimit())
                        .mapToObj(row -> store.isLive(row)
                                ? new Cells(
                                        numbers.isNull(row) ? null : numbers.cell(row),
                                        texts.isNull(row) ? null : texts.pool().text((int) texts.cell(row)))
                                : null)
                        .toList())
                .isEqualTo(moment.rows());
    }
}
