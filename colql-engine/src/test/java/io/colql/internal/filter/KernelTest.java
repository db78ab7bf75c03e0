package io.colql.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColumnType;
import io.colql.internal.expression.Operator;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares each kernel with its plain twin, which reads one row at a time. */
@Tag("edges")
class KernelTest {
    private static final StoredColumn COLUMN = new StoredColumn("test", 0, "cells", ColumnType.INT64);

    private static final long[] ORIGINS = {0, -3, Long.MIN_VALUE, Long.MAX_VALUE, 1_700_000_000_000L};
    private static final double[] DENSITIES = {1, 0.9, 0.3, 0.02};
    /** Single ranges come often enough for a wide page to earn its sketch. */
    private static final int[] RANGE = {1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 5, 40, 300};

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 8, 12, 16, 20, 32, 40, 63, 64})
    void narrowingAPageAgreesWithTestingEachRow(int bits) {
        SplittableRandom random = new SplittableRandom(bits);
        for (int round = 0; round < 12; round++) {
            LongSupplier cells = cellsOf(bits, random);
            Store store = storeOf(cells, round % 3 == 0, random);
            for (int ranges : RANGE) {
                ComparisonKind reach = random.nextBoolean() ? ComparisonKind.EQUALITY : ComparisonKind.RANGE;
                CellFilter filter = filterOf(store, setOf(ranges, cells, random), random.nextBoolean(), reach);
                assertNarrowsAsItTests(filter, store, random);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 7, 8, 16, 20, 32})
    void soItDoesOnAndBetweenSteps(int bits) {
        SplittableRandom random = new SplittableRandom(bits);
        for (long step : new long[] {70_000, 1L << 17, 1_000_000_007}) {
            long origin = random.nextBoolean() ? Long.MIN_VALUE + 1 : Long.MAX_VALUE - (step << bits);
            LongSupplier cells = () -> origin + step * random.nextLong(1L << bits);
            Store store = storeOf(cells, 2 * Layout.PAGE_ROWS + 1, row -> row % 7 == 0 && row < Layout.PAGE_ROWS);
            assertThat(store.column(0).page(0).step()).isEqualTo(step);
            for (int ranges : RANGE) {
                long near = cells.getAsLong();
                LongSupplier bounds = () -> (random.nextBoolean() ? near : cells.getAsLong()) + random.nextInt(-1, 2);
                CellFilter filter = filterOf(store, setOf(ranges, bounds, random), false, ComparisonKind.EQUALITY);
                assertNarrowsAsItTests(filter, store, random);
                assertReadsInBulk(store, random);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 16})
    void soItDoesWhereASketchScreensAListOfValues(int listed) {
        SplittableRandom random = new SplittableRandom(listed);
        LongSupplier cells = cellsOf(Long.SIZE, random);
        Store store = storeOf(cells, 2 * Layout.PAGE_ROWS, row -> false);
        for (int round = 0; round < 40; round++) {
            assertNarrowsAsItTests(
                    filterOf(store, setOf(listed, cells, random), false, ComparisonKind.EQUALITY), store, random);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 48, 50, 52, 54, 56})
    void soItDoesWhereManyCellsShareTheCodeOfABoundInTheSketch(int bits) {
        SplittableRandom random = new SplittableRandom(bits);
        LongSupplier cells = () -> random.nextInt(30) == 0 ? random.nextLong() : random.nextLong() >> -bits;
        Store store = storeOf(cells, 2 * Layout.PAGE_ROWS, row -> row % 11 == 0);
        for (int round = 0; round < 40; round++) {
            CellFilter filter = filterOf(store, setOf(1, cells, random), false, ComparisonKind.RANGE);
            assertNarrowsAsItTests(filter, store, random);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 8, 12, 16, 20, 32})
    void packedSumsAndBytesAgreeWithReadingEachLane(int bits) {
        SplittableRandom random = new SplittableRandom(bits);
        for (int round = 0; round < 12; round++) {
            // Nearly all lanes at their largest make the sums that could carry.
            int smallOneIn = round % 2 == 0 ? 1 : 100;
            Store store = storeOf(
                    () -> random.nextInt(smallOneIn) == 0 ? random.nextLong(1L << bits) : (1L << bits) - 1,
                    Layout.PAGE_ROWS,
                    row -> false);
            Page page = store.column(0).page(0);
            long[] mask = maskOf(store, 0, random);
            long[] lanes = IntStream.range(0, Layout.PAGE_ROWS)
                    .mapToLong(row -> (page.cell(row) - page.base()) / page.step())
                    .toArray();
            assertThat(page.sumLanes(mask))
                    .isEqualTo(IntStream.range(0, lanes.length)
                            .mapToLong(row -> Masks.get(mask, row) ? lanes[row] : 0)
                            .sum());
            if (bits <= Byte.SIZE) {
                long[] bytes = new long[lanes.length / 8];
                page.readBytes(bytes);
                assertThat(IntStream.range(0, lanes.length)
                                .mapToLong(row -> bytes[row / 8] >>> (row % 8 * 8) & 0xFF)
                                .toArray())
                        .isEqualTo(lanes);
            }
        }
    }

    private static void assertNarrowsAsItTests(Filter filter, Store store, SplittableRandom random) {
        for (int page = 0; page < store.pageCount(); page++) {
            long[] mask = maskOf(store, page, random);
            long[] expected = mask.clone();
            for (int offset = 0; offset < store.rowsIn(page); offset++) {
                if (!filter.test(Layout.firstRowOf(page) + offset)) {
                    Masks.clear(expected, offset);
                }
            }
            filter.narrow(page, mask);
            assertThat(mask).as("page %d", page).isEqualTo(expected);
            assertThat(filter.mayMatch(page) || Masks.isEmpty(expected)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 20, 1_000})
    void narrowingByTextAgreesWithTestingEachRow(int rowsPerValue) {
        SplittableRandom random = new SplittableRandom(rowsPerValue);
        int rows = 5 * Layout.PAGE_ROWS + 7;
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.INTERNED), 0);
        for (int row = 0; row < rows; row++) {
            byte[] value =
                    Integer.toString(random.nextInt(1 + rows / rowsPerValue)).getBytes(UTF_8);
            if (random.nextInt(10) == 0) {
                editor.setNull(row);
            } else {
                editor.set(row, editor.pool().intern(value));
            }
        }
        Store store = Store.adopt(new ColumnData[] {editor.toColumn()}, rows);
        for (int digit = 0; digit < 10; digit++) {
            Filter filter = new TextCriterion(COLUMN, TextMatchers.matching(Operator.CONTAINS, "" + digit), false, "")
                    .resolve(new Evaluator(store));
            assertNarrowsAsItTests(filter, store, random);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 6, 7, 8, 20})
    void comparingTextByItsHeadAgreesWithComparingItsBytes(int shared) {
        SplittableRandom random = new SplittableRandom(shared);
        byte[] alphabet = {0, 1, 127, -128, -1};
        byte[] model = new byte[shared + 12];
        IntSupplier letter = () -> alphabet[random.nextInt(alphabet.length)];
        IntStream.range(0, model.length).forEach(i -> model[i] = (byte) letter.getAsInt());
        IntFunction<byte[]> differingFrom = first -> {
            byte[] value = model.clone();
            random.ints(2, first, model.length).forEach(i -> value[i] = (byte) letter.getAsInt());
            return Arrays.copyOf(value, random.nextInt(first, model.length + 1));
        };
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.INTERNED), 0);
        IntStream.range(0, 3_000).forEach(row -> editor.set(row, editor.pool().intern(differingFrom.apply(shared))));
        ValuePool values = editor.toColumn().pool();

        for (int round = 0; round < 200; round++) {
            byte[] low = differingFrom.apply(round % 2 * shared);
            byte[] high = round % 5 == 0 ? null : differingFrom.apply(round % 3 == 0 ? 0 : shared);
            long[] answers = Masks.withCapacity(values.size());
            values.test(0, values.size(), new TextRange(new TextInterval(low, high, false)), answers);
            assertThat(BitSet.valueOf(answers).stream().toArray())
                    .isEqualTo(IntStream.range(0, values.size())
                            .filter(code -> Arrays.compareUnsigned(values.value(code), low) >= 0
                                    && (high == null || Arrays.compareUnsigned(values.value(code), high) < 0))
                            .toArray());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8, 16, 32, 64})
    void readingInBulkAgreesWithReadingEachCell(int bits) {
        SplittableRandom random = new SplittableRandom(bits);
        for (int round = 0; round < 12; round++) {
            assertReadsInBulk(storeOf(cellsOf(bits, random), false, random), random);
        }
    }

    private static void assertReadsInBulk(Store store, SplittableRandom random) {
        for (int index = 0; index < store.pageCount(); index++) {
            Page page = store.column(0).page(index);
            long[] mask = maskOf(store, index, random);
            long[] read = new long[Layout.PAGE_ROWS];
            int count = page.read(mask, read);
            assertThat(Arrays.copyOf(read, count))
                    .isEqualTo(
                            BitSet.valueOf(mask).stream().mapToLong(page::cell).toArray());
        }
    }

    private static LongSupplier cellsOf(int bits, SplittableRandom random) {
        long origin = ORIGINS[random.nextInt(ORIGINS.length)];
        long direction = origin == Long.MAX_VALUE ? -1 : 1;
        long[] values = random.longs(500)
                .map(value -> origin + direction * (value >>> -bits))
                .toArray();
        values[0] = origin;
        values[1] = origin + direction * (-1L >>> -bits);
        return () -> values[random.nextInt(values.length)];
    }

    private static Store storeOf(LongSupplier cells, boolean withNulls, SplittableRandom random) {
        int rows = 1 + random.nextInt(2 * Layout.PAGE_ROWS);
        return storeOf(cells, rows, row -> withNulls && random.nextInt(8) == 0);
    }

    private static Store storeOf(LongSupplier cells, int rows, IntPredicate isNull) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        long[] written = LongStream.generate(cells).limit(rows).toArray();
        for (int row = 0; row < rows; row++) {
            if (isNull.test(row)) {
                editor.setNull(row);
            } else {
                editor.set(row, written[row]);
            }
        }
        ColumnData column = editor.toColumn();
        assertThat(IntStream.range(0, rows).filter(row -> !column.isNull(row) && column.cell(row) != written[row]))
                .isEmpty();
        return Store.adopt(new ColumnData[] {column}, rows);
    }

    private static CellSet setOf(int ranges, LongSupplier cells, SplittableRandom random) {
        long[] ends = LongStream.generate(cells).limit(2L * ranges).sorted().toArray();
        boolean points = random.nextBoolean();
        CellSet.Builder set = new CellSet.Builder();
        for (int i = 0; i < ends.length; i += 2) {
            set.add(CellSet.range(ends[i], ends[points ? i : i + 1]));
        }
        return random.nextInt(3) == 0 ? set.build().complement() : set.build();
    }

    private static long[] maskOf(Store store, int page, SplittableRandom random) {
        double density = DENSITIES[random.nextInt(DENSITIES.length)];
        long[] mask = Masks.forPage();
        for (int offset = 0; offset < store.rowsIn(page); offset++) {
            if (random.nextDouble() < density) {
                Masks.set(mask, offset);
            }
        }
        return mask;
    }

    private static CellFilter filterOf(Store store, CellSet cells, boolean nulls, ComparisonKind kind) {
        return new CellCriterion(COLUMN, cells, nulls, kind, "").on(store.column(0));
    }
}
