package io.colql.internal.index.unique;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.MutableTable;
import io.colql.NumberColumn;
import io.colql.TableView;
import io.colql.UniqueIndex;
import io.colql.internal.table.Invariants;
import io.colql.internal.util.Hashing;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions share one hash table, and each finds exactly its own rows in it. */
@Tag("edges")
class HashIndexTest {
    record Entry(@UniqueIndex long key, int stamp) {}

    private record Moment(TableView<Entry> view, Map<Long, Entry> rows) {}

    private static final NumberColumn<Entry, Long, Long> KEY = col(Entry::key);

    /** Enough keys for a sequence to begin. */
    private static final long SEQUENCE = Tuning.SEQUENCE_STREAK + 17L;

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 200})
    void everySnapshotFindsItsOwnRowsAsKeysComeAndGo(int keys) {
        churn(LongStream.range(0, keys).toArray(), new long[0]);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -5, Long.MAX_VALUE - 2210})
    void soItDoesWhereKeysCountUp(long first) {
        long[] loaded = LongStream.range(0, 2 * SEQUENCE)
                .map(row -> first + row + (row < SEQUENCE ? 0 : 3))
                .toArray();
        long[] nearEnds = LongStream.of(0, SEQUENCE, 2 * SEQUENCE)
                .flatMap(end -> LongStream.range(first + end - 5, first + end + 10))
                .toArray();
        churn(nearEnds, loaded);
    }

    @Test
    void aKeyInASequenceAndOneOutsideItCannotBothBeHeld() {
        ColTable<Entry> table = ColTable.of(Entry.class);
        LongStream.range(0, SEQUENCE).forEach(key -> table.insert(new Entry(key, 0)));
        long last = SEQUENCE - 1;
        table.updateBy(KEY, 0L, KEY.to(last + 1));

        assertDuplicate(() -> table.insert(new Entry(last, 0)));
        assertDuplicate(() -> table.insert(new Entry(last + 1, 0)));
        table.updateBy(KEY, last, KEY.to(-1L));
        table.updateBy(KEY, 1L, KEY.to(last));
        assertDuplicate(() -> table.updateBy(KEY, -1L, KEY.to(last)));
        Invariants.check(table);
    }

    private static void assertDuplicate(ThrowingCallable write) {
        assertThat(catchThrowable(write))
                .isInstanceOfSatisfying(
                        ColqlException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.DUPLICATE_KEY));
    }

    @Test
    void aLaterSequenceOfLowerKeysLeavesTheEarlierOneItsRows() {
        ColTable<Entry> table = ColTable.of(Entry.class);
        LongStream.of(2, 0, 4, 3)
                .forEach(block -> table.insertMany(LongStream.range(block * SEQUENCE, (block + 1) * SEQUENCE)
                        .mapToObj(key -> new Entry(key, 0))
                        .toList()));

        Invariants.check(table);
        assertThat(table.findBy(KEY, 3 * SEQUENCE - 1)).contains(new Entry(3 * SEQUENCE - 1, 0));
    }

    @Test
    void countedIdsAndTextKeysTakeLittleRoom() {
        record Named(@UniqueIndex long id, @UniqueIndex String name) {}
        ColTable<Named> table = ColTable.of(Named.class);
        table.insertMany(LongStream.range(0, 50_000)
                .mapToObj(id -> new Named(id, Long.toHexString(Hashing.of(id))))
                .toList());

        assertThat(table.diagnostics().indexes())
                .hasSize(2)
                .allSatisfy(index -> assertThat(index.bytes()).isLessThan(50_000));
    }

    @Test
    void keysWithTheSameSlotAndTagStayApart() {
        Long2LongOpenHashMap seen = new Long2LongOpenHashMap();
        for (long key = 1; ; key++) {
            long hash = Hashing.of(key);
            long twin =
                    seen.put((long) Hashing.slot(hash, 16) << Integer.SIZE | Integer.toUnsignedLong((int) hash), key);
            if (twin != 0) {
                churn(new long[] {twin, key, 0}, new long[0]);
                return;
            }
        }
    }

    private static void churn(long[] keys, long[] loaded) {
        SplittableRandom random = new SplittableRandom(keys.length);
        ColTable<Entry> table = ColTable.of(Entry.class);
        table.insertMany(
                Arrays.stream(loaded).mapToObj(key -> new Entry(key, 0)).toList());
        Map<Long, Entry> start = Arrays.stream(keys)
                .filter(key -> Arrays.binarySearch(loaded, key) >= 0)
                .boxed()
                .collect(Collectors.toMap(key -> key, key -> new Entry(key, 0)));
        List<Moment> history = new ArrayList<>(List.of(new Moment(table.snapshot(), start)));
        for (int step = 0; step < 300; step++) {
            Map<Long, Entry> rows =
                    new HashMap<>(history.get(history.size() - 1).rows());
            boolean abandon = random.nextInt(4) == 0;
            Throwable thrown = catchThrowable(() -> table.write(transaction -> {
                for (int i = 0; i < 3; i++) {
                    change(transaction, rows, keys[random.nextInt(keys.length)], keys[random.nextInt(keys.length)]);
                }
                if (abandon) {
                    throw new CancellationException();
                }
            }));
            assertThat(thrown).matches(actual -> abandon ? actual instanceof CancellationException : actual == null);
            if (!abandon) {
                history.add(new Moment(table.snapshot(), rows));
            }
        }
        Invariants.check(table);
        for (Moment moment : history) {
            assertThat(Arrays.stream(keys)
                            .mapToObj(key -> moment.view().findBy(KEY, key))
                            .flatMap(Optional::stream)
                            .collect(Collectors.toMap(Entry::key, entry -> entry)))
                    .isEqualTo(moment.rows());
        }
    }

    /** Inserts the first key, or moves it to the second, or else deletes it. */
    private static void change(MutableTable<Entry> table, Map<Long, Entry> rows, long key, long other) {
        Entry held = rows.remove(key);
        if (held == null) {
            rows.put(key, new Entry(key, Long.hashCode(other)));
            table.insert(rows.get(key));
        } else if (rows.putIfAbsent(other, new Entry(other, held.stamp())) == null) {
            assertThat(table.updateBy(KEY, key, KEY.to(other))).isEqualTo(1);
        } else {
            assertThat(table.deleteBy(KEY, key)).isEqualTo(1);
        }
    }
}
