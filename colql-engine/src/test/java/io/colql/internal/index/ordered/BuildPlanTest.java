package io.colql.internal.index.ordered;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.internal.index.MalformedBuildException;
import io.colql.internal.index.Stage;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Full, low-scratch and incremental builds against a plain sort, with each stage's tasks in a random order. */
@Tag("edges")
class BuildPlanTest {
    /** Enough for several buckets; with tiny pages, also for several tasks and a bucket that is oversized. */
    private static final int ROWS = 3_000 + Tuning.SORT_BUCKET_ROWS;

    private static final long[] EDGES = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, Long.MAX_VALUE - 1, Long.MAX_VALUE
    };

    enum Keys {
        UNIFORM,
        FEW,
        CONSTANT,
        ASCENDING,
        DESCENDING,
        SKEWED,
        ONE_CLUSTER_AND_OUTLIERS,
        EXTREME,
        SIGNED_ZEROS,
        HALF_NULL,
        ALL_NULL;

        Long draw(SplittableRandom random, int row) {
            if (this == ALL_NULL || (this == HALF_NULL && random.nextBoolean())) {
                return null;
            }
            return switch (this) {
                case UNIFORM -> random.nextLong();
                case FEW, HALF_NULL, ALL_NULL -> random.nextLong(50);
                case CONSTANT -> 42L;
                case ASCENDING -> row * 1_000L;
                case DESCENDING -> -row / 3L;
                case SKEWED -> random.nextLong() >> random.nextInt(Long.SIZE);
                case ONE_CLUSTER_AND_OUTLIERS -> random.nextInt(20) == 0 ? random.nextLong() : random.nextLong(999);
                case EXTREME -> EDGES[random.nextInt(EDGES.length)];
                case SIGNED_ZEROS -> random.nextLong(-2, 2);
            };
        }
    }

    private final SplittableRandom random = new SplittableRandom(4);
    /** By row id; a deleted row is in {@link #deleted}. */
    private final List<Long> model = new ArrayList<>();

    private final BitSet deleted = new BitSet();
    private Keys keys;
    private Store store;
    private OrderedIndex index = OrderedIndex.unbuilt(SingleColumn.SORTED, 0);
    private long sequence;

    @ParameterizedTest
    @EnumSource
    void everyKindOfBuildGivesThePlainOrder(Keys drawn) {
        start(drawn);
        write(ROWS, 0, 0);
        write(0, 0, ROWS / 20);
        int[] expected = plainSort();
        BuildPlan roomy = new BuildPlan(store, index, Long.MAX_VALUE);
        BuildPlan tight = new BuildPlan(store, index, 0);
        assertThat(tight.totalBytes()).isEqualTo(BuildPlan.leastBytes(store, index));
        assertThat(tight.scratchBytes()).isLessThan(roomy.scratchBytes());
        assertBuilds(tight, expected);
        assertBuilds(new BuildPlan(store, index, roomy.totalBytes()), expected);
        assertBuilds(new BuildPlan(store, index, roomy.totalBytes() - 1), expected);
        assertBuilds(roomy, expected);

        int limit = UpdateLog.limit(store.liveRows());
        for (int[] changes : new int[][] {{0, 1, 0}, {ROWS * 9 / 20, limit / 2, limit}}) {
            write(changes[0], changes[1], changes[2]);
            BuildPlan incremental = new BuildPlan(store, index, Long.MAX_VALUE);
            assertThat(incremental.stages()).extracting(Stage::phase).contains(Stage.Phase.MERGE);
            assertBuilds(incremental, plainSort());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 7, 8, 63, 64, 65, 255, 256, 257, 513})
    void smallTablesAreBuiltToo(int rows) {
        start(Keys.HALF_NULL);
        write(rows, 0, 0);
        assertBuilds(new BuildPlan(store, OrderedIndex.unbuilt(SingleColumn.SORTED, 0), 0), plainSort());
        for (int round = 0; round < 10; round++) {
            write(random.nextInt(3), random.nextInt(4), random.nextInt(3));
            assertBuilds(new BuildPlan(store, index, Long.MAX_VALUE), plainSort());
        }
        write(0, 0, 20 * model.size());
        assertBuilds(new BuildPlan(store, index, Long.MAX_VALUE), plainSort());
    }

    @ParameterizedTest
    @EnumSource(Keys.class)
    void validationNoticesASwapAtEveryPosition(Keys drawn) {
        start(drawn);
        write(600, 0, 0);
        for (int position = 1; position < 600; position++) {
            int second = position;
            BuildPlan plan = new BuildPlan(store, index, Long.MAX_VALUE);
            plan.beforeValidation(rows -> {
                IntArrays.swap(rows, second - 1, second);
                return rows;
            });
            assertThatThrownBy(plan::run).as("at %d", position).isInstanceOf(MalformedBuildException.class);
        }
    }

    private void start(Keys drawn) {
        keys = drawn;
        Encoding encoding = drawn == Keys.SIGNED_ZEROS ? Encoding.FLOATING : Encoding.EXACT;
        store = Store.adopt(new ColumnData[] {ColumnData.empty(encoding)}, 0);
    }

    private void write(int appends, int updates, int deletes) {
        StoreEditor editor = new StoreEditor("test", store);
        for (int i = 0; i < appends; i++) {
            model.add(null);
            set(editor, editor.nextRow(), editor.nextRow());
            editor.endRows(1);
        }
        for (int row : liveRows(updates)) {
            set(editor, row, random.nextInt(model.size()));
        }
        int[] doomed = liveRows(deletes);
        editor.delete(doomed);
        Arrays.stream(doomed).forEach(deleted::set);
        Store before = store;
        store = editor.toStore();
        index = index.afterWrite(before, store, editor.updatedRows(0), ++sequence);
    }

    private int[] liveRows(int draws) {
        return model.isEmpty()
                ? new int[0]
                : random.ints(draws, 0, model.size())
                        .filter(row -> !deleted.get(row))
                        .sorted()
                        .distinct()
                        .toArray();
    }

    private void set(StoreEditor editor, int row, int like) {
        Long cell = keys.draw(random, like);
        if (cell == null) {
            editor.column(0).setNull(row);
        } else {
            editor.column(0).set(row, cell);
        }
        boolean negativeZero = keys == Keys.SIGNED_ZEROS && cell == -1;
        model.set(row, negativeZero ? Long.valueOf(0) : cell);
    }

    private int[] plainSort() {
        return IntStream.range(0, model.size())
                .filter(row -> !deleted.get(row))
                .boxed()
                .sorted(Comparator.comparing(model::get, Comparator.nullsLast(Comparator.<Long>naturalOrder())))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private void assertBuilds(BuildPlan plan, int[] expected) {
        for (Stage stage : plan.stages()) {
            int[] tasks = IntArrays.shuffle(IntStream.range(0, stage.tasks()).toArray(), new Random(random.nextLong()));
            Arrays.stream(tasks).forEach(stage.task());
        }
        Build build = plan.result();
        assertThat(Arrays.mismatch(build.rows(), expected))
                .as("the first wrong position")
                .isEqualTo(-1);
        for (int i = 0; i < 20 && build.nonNull() > 0; i++) {
            int position = random.nextInt(build.nonNull());
            long key = build.leadAt(position);
            int first = build.firstAtLeast(key);
            int end = build.positionsOf(key, key)[1];
            assertThat(build.leadAt(first)).isEqualTo(key).isEqualTo(build.leadAt(end - 1));
            assertThat(first == 0 || build.leadAt(first - 1) < key).isTrue();
            assertThat(end == build.nonNull() || build.leadAt(end) > key).isTrue();
        }
        index = index.withBuild(build, sequence);
    }
}
