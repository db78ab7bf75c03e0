package io.colql.internal.storage;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.internal.table.Invariants;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("edges")
class StepsTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theStepIsTheGreatestCommonDivisorIfThatNarrowsThePage(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int round = 0; round < 5_000; round++) {
            long unit = 1 + random.nextLong(1L << random.nextInt(63));
            long[] cells = random.longs(random.nextInt(1, 6))
                    .map(bits -> (bits >> random.nextInt(64)) / unit * unit)
                    .sorted()
                    .toArray();
            long min = cells[0];
            long span = cells[cells.length - 1] - min;
            long divisor = LongStream.of(cells)
                    .mapToObj(cell -> BigInteger.valueOf(cell - min))
                    .reduce(BigInteger.ZERO, BigInteger::gcd)
                    .longValue();
            boolean narrows = span >= Steps.LEAST_SPAN && Page.widthFor(0, span / divisor) < Page.widthFor(0, span);

            assertThat(Steps.find(new Page(cells, Long.SIZE, 0, min, min + span, null), cells.length))
                    .isEqualTo(narrows ? divisor : 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1000000, 1000000, 4",
        "15000000, 1000000, 4",
        "16000000, 1, 32",
        "-1000000, 1, 32",
        "1500000, 1, 32",
        "9223372036854775807, 1, 64",
        "-9223372036854775808, 1, 64"
    })
    void anUpdateKeepsTheStepOrGivesItUp(long cell, long step, int width) {
        long[] cells = LongStream.range(0, Layout.PAGE_ROWS)
                .map(row -> row % 10 * 1_000_000)
                .toArray();
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        IntStream.range(0, cells.length).forEach(row -> editor.set(row, cells[row]));
        ColumnData before = editor.toColumn();

        ColumnEditor update = new ColumnEditor(before, cells.length);
        update.set(3, cell);
        ColumnData after = update.toColumn();

        assertThat(IntStream.range(0, cells.length).mapToLong(before::cell).toArray())
                .isEqualTo(cells);
        cells[3] = cell;
        assertThat(IntStream.range(0, cells.length).mapToLong(after::cell).toArray())
                .isEqualTo(cells);
        assertThat(after.page(0).step()).isEqualTo(step);
        assertThat(after.page(0).width()).isEqualTo(width);
        StoreInvariants.checkColumn(Store.adopt(new ColumnData[] {after}, cells.length), 0, false);
    }

    @Test
    void roundValuesTakeLessRoomAndGiveTheSameAnswers() {
        record Reading(Instant at, double level, long cents, long huge) {}
        SplittableRandom random = new SplittableRandom(1);
        List<Reading> rows = IntStream.range(0, 2 * Layout.FULL_PAGE_ROWS)
                .mapToObj(row -> new Reading(
                        Instant.ofEpochMilli(1_700_000_000_000L + row * 1000L + random.nextInt(1000)),
                        1 + random.nextInt(100),
                        random.nextInt(-50, 50) * 10_000L,
                        (row % 2 == 0 ? 1L : -1L) << 61))
                .toList();
        ColTable<Reading> table = ColTable.of(Reading.class);
        table.insertMany(rows);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        table.writeTo(file);
        ColTable<Reading> restored = ColTable.of(Reading.class);
        restored.restore(new ByteArrayInputStream(file.toByteArray()));

        assertThat(file.size()).isLessThan(8 * rows.size());
        for (ColTable<Reading> each : List.of(table, restored)) {
            Invariants.check(each);
            assertThat(each.query().list()).isEqualTo(rows);
            assertThat(each.query().sum(col(Reading::level)))
                    .isEqualTo(rows.stream().mapToDouble(Reading::level).sum());
            assertThat(each.query().sum(col(Reading::cents)))
                    .isEqualTo(rows.stream().mapToLong(Reading::cents).sum());
            assertThat(each.query().sum(col(Reading::huge))).isZero();
            assertThat(each.query().countDistinct(col(Reading::cents))).isEqualTo(100);
        }
    }
}
