package io.colql.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("edges")
class BuildTest {
    private static final int ROWS = 40 * Build.FENCE_STEP + 3;

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 1", "5, 1", "20, 1", "20, 2", "20, 3", "200, 1", "700, 1", "700, 100"})
    void aKeysStretchIsWhereItsRowsAre(int rowsPerKey, int keyStep) {
        long[] keys = new SplittableRandom(rowsPerKey)
                .longs(ROWS, 0, 1 + ROWS / rowsPerKey)
                .map(key -> key * keyStep)
                .toArray();
        Build build = buildOf(keys);

        for (long key = -1, start = 0; key <= build.keyAt(ROWS - 1) + 1; key++) {
            long end = start;
            while (end < ROWS && build.keyAt((int) end) == key) {
                end++;
            }
            assertThat(build.stretchOf(key, key)).as("key %d", key).containsExactly((int) start, (int) end);
            start = end;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -7, Long.MAX_VALUE - 99})
    void denseKeysAreFoundByTheirStartsHoweverSkewed(long lowest) {
        long[] keys = new SplittableRandom(1)
                .doubles(ROWS)
                .mapToLong(share -> lowest + 99 - (long) (100 * Math.pow(share, 8)))
                .toArray();
        Build build = buildOf(keys);

        assertThat(build.starts()).isNotNull();
        LongStream.concat(LongStream.rangeClosed(lowest, lowest + 99), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .forEach(key -> assertThat(build.firstAtLeast(key))
                        .isEqualTo(
                                LongStream.of(keys).filter(other -> other < key).count()));
    }

    @Test
    void aPageThatCountsUpFromElsewhereHasChanged() {
        Build build = buildOf(LongStream.range(0, Layout.PAGE_ROWS).toArray());
        Build shifted = buildOf(LongStream.range(1, Layout.PAGE_ROWS + 1).toArray());

        assertThat(build.isUnchanged(build.column(), 5)).isTrue();
        assertThat(build.isUnchanged(shifted.column(), 5)).isFalse();
    }

    @Test
    void soHasOneThatCountsInOtherSteps() {
        Build build = buildOf(LongStream.range(0, Layout.PAGE_ROWS).toArray());
        Build stretched = buildOf(
                LongStream.range(0, Layout.PAGE_ROWS).map(row -> row * 5000).toArray());

        assertThat(stretched.column().page(0).words())
                .isSameAs(build.column().page(0).words());
        assertThat(build.isUnchanged(stretched.column(), 5)).isFalse();
    }

    private static Build buildOf(long[] keys) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        for (int row = 0; row < keys.length; row++) {
            editor.set(row, keys[row]);
        }
        ColumnData column = editor.toColumn();
        int[] rows = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingLong(row -> keys[row]))
                .mapToInt(row -> row)
                .toArray();
        return Build.adopt(rows, rows.length, column, Store.adopt(new ColumnData[] {column}, rows.length));
    }
}
