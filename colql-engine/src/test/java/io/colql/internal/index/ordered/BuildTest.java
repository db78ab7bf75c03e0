package io.colql.internal.index.ordered;

import static org.assertj.core.api.Assertions.assertThat;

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
    void aKeysRangeIsWhereItsRowsAre(int rowsPerKey, int keyStep) {
        long[] keys = new SplittableRandom(rowsPerKey)
                .longs(ROWS, 0, 1 + ROWS / rowsPerKey)
                .map(key -> key * keyStep)
                .toArray();
        Build build = buildOf(keys);

        for (long key = -1, start = 0; key <= build.leadAt(ROWS - 1) + 1; key++) {
            long end = start;
            while (end < ROWS && build.leadAt((int) end) == key) {
                end++;
            }
            assertThat(build.positionsOf(key, key)).as("key %d", key).containsExactly((int) start, (int) end);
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

        assertThat(build.keys().isUnchangedIn(build.keys(), 5)).isTrue();
        assertThat(build.keys().isUnchangedIn(shifted.keys(), 5)).isFalse();
    }

    @Test
    void soHasOneThatCountsInOtherSteps() {
        Build build = buildOf(LongStream.range(0, Layout.PAGE_ROWS).toArray());
        Build stretched = buildOf(
                LongStream.range(0, Layout.PAGE_ROWS).map(row -> row * 5000).toArray());

        assertThat(stretched.keys().column(0).page(0).words())
                .isSameAs(build.keys().column(0).page(0).words());
        assertThat(build.keys().isUnchangedIn(stretched.keys(), 5)).isFalse();
    }

    private static Build buildOf(long[] keys) {
        Store store = SingleColumn.storeOf(keys);
        int[] rows = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingLong(row -> keys[row]))
                .mapToInt(row -> row)
                .toArray();
        return Build.adopt(rows, rows.length, SingleColumn.KEY.in(store), store);
    }
}
