package io.colql.internal.index;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.ColTable;
import io.colql.MutableTable;
import io.colql.NumberColumn;
import io.colql.TableView;
import io.colql.UniqueIndex;
import io.colql.internal.table.Invariants;
import io.colql.internal.util.Hashing;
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

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 200})
    void everySnapshotFindsItsOwnRowsAsKeysComeAndGo(int keys) {
        churn(LongStream.range(0, keys).toArray());
    }

    @Test
    void keysWithTheSameSlotAndTagStayApart() {
        Long2LongOpenHashMap seen = new Long2LongOpenHashMap();
        for (long key = 1; ; key++) {
            long hash = Hashing.of(key);
            long twin =
                    seen.put((long) Hashing.slot(hash, 16) << Integer.SIZE | Integer.toUnsignedLong((int) hash), key);
            if (twin != 0) {
                churn(new long[] {twin, key, 0});
                return;
            }
        }
    }

    private static void churn(long[] keys) {
        SplittableRandom random = new SplittableRandom(keys.length);
        ColTable<Entry> table = ColTable.of(Entry.class);
        List<Moment> history = new ArrayList<>(List.of(new Moment(table.snapshot(), Map.of())));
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
