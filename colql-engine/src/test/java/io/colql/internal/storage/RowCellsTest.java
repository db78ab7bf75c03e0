package io.colql.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every shortcut to a cell gives what was written, in each version that shares it. */
@Tag("edges")
class RowCellsTest {
    /** Enough pages for some addresses to stay forgotten after a write. */
    private static final int ROWS = 200 * Layout.PAGE_ROWS + 5;

    private record Moment(ColumnData column, long[] cells) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachVersionReadsItsOwnCellsWhateverLaterWritesDoOrAbandon(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] cells = LongStream.range(0, ROWS)
                .map(row -> row < ROWS / 2
                        ? row * (row < ROWS / 4 ? 1 : 5000)
                        : random.nextLong(1L << Layout.pageOf((int) row) % 63))
                .toArray();
        List<Moment> history = new ArrayList<>(List.of(new Moment(columnOf(cells), cells)));
        Moment latest = history.get(0);
        int[] written = random.ints(12, 0, ROWS).toArray();
        for (int row : written) {
            ColumnEditor editor = new ColumnEditor(latest.column(), latest.cells().length);
            long[] next = Arrays.copyOf(latest.cells(), latest.cells().length + random.nextInt(Layout.PAGE_ROWS));
            next[row] = random.nextLong();
            editor.set(row, next[row]);
            for (int added = latest.cells().length; added < next.length; added++) {
                next[added] = random.nextInt(1000);
                editor.set(added, next[added]);
            }
            Moment made = new Moment(editor.toColumn(), next);
            if (random.nextInt(3) > 0) {
                history.add(made);
                latest = made;
            }
        }
        for (Moment moment : history) {
            int rows = moment.cells().length;
            assertReads(moment, written);
            assertReads(moment, new int[] {rows - 1});
            assertReads(moment, random.ints(129, 0, rows).toArray());
            assertReads(
                    moment,
                    random.ints(700, rows - 3 * Layout.PAGE_ROWS, rows).sorted().toArray());
        }
    }

    private static void assertReads(Moment moment, int[] rows) {
        long[] expected =
                Arrays.stream(rows).mapToLong(row -> moment.cells()[row]).toArray();
        assertThat(Arrays.stream(rows).mapToLong(moment.column()::cell).toArray())
                .isEqualTo(expected);

        long[] read = new long[rows.length];
        moment.column().readCells(rows, rows.length, read);
        assertThat(read).isEqualTo(expected);

        Store store = Store.adopt(new ColumnData[] {moment.column()}, moment.cells().length);
        RowCells cells = new RowCells(new CellSource[] {store.column(0), store.column(0)}, rows, rows.length);
        Arrays.setAll(read, i -> cells.next().cell(i % 2));
        assertThat(read).isEqualTo(expected);
        assertThat(cells.hasNext()).isFalse();
    }

    @Test
    void consecutiveCellsTakeNoRoomAndChangeAlone() {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        for (int row = 0; row < 3 * Layout.PAGE_ROWS; row++) {
            editor.set(row, row - 7);
        }
        editor.set(1, 3);
        ColumnData column = editor.toColumn();

        assertThat(column.page(1).words()).isSameAs(column.page(2).words());
        assertThat(column.page(1).bytes()).isLessThan(100);
        assertThat(column.cell(1)).isEqualTo(3);
        assertThat(column.cell(Layout.PAGE_ROWS + 1)).isEqualTo(Layout.PAGE_ROWS - 6);
    }

    @Test
    void consecutiveCellsMayEndAtTheLargestLong() {
        long[] cells = LongStream.range(0, Layout.PAGE_ROWS)
                .map(row -> Long.MAX_VALUE - Layout.PAGE_ROWS + 1 + row)
                .toArray();
        Store store = Store.adopt(new ColumnData[] {columnOf(cells)}, cells.length);

        StoreInvariants.checkColumn(store, 0, false);
        assertThat(store.column(0).cell(cells.length - 1)).isEqualTo(Long.MAX_VALUE);
    }

    private static ColumnData columnOf(long[] cells) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        for (int row = 0; row < cells.length; row++) {
            editor.set(row, cells[row]);
        }
        return editor.toColumn();
    }
}
