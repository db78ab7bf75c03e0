package io.colql.internal.relation;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counts or adds up rows by a key whose values lie close together, in an array by the key itself. Since a key without
 * rows has the total 0, it need not know which keys there are, and so does far less than grouping would.
 */
final class KeyTotals extends CellSource {
    private static final int CHUNK = Layout.PAGE_ROWS;

    /** Each chunk is made on first need, so where keys rise with the rows, threads make different ones. */
    private final long[] @Nullable [] chunks;

    private KeyTotals(int keys) {
        super(Encoding.EXACT, null);
        this.chunks = new long[Layout.unitsFor(keys, CHUNK)][];
    }

    /**
     * Returns the totals by each key's distance from the lowest.
     *
     * @param addends cells of which any sum fits a long, or null to count the rows
     */
    static RelatedRows.Keyed<CellSource> of(Runs rows, CellSource key, Extent keys, @Nullable CellSource addends) {
        int size = (int) (keys.max() - keys.min() + 1);
        PerThread<KeyTotals> parts = new PerThread<>(() -> new KeyTotals(size));
        rows.fold(cursor -> parts.get().add(cursor, key, keys.min(), addends), Boolean::logicalAnd);
        KeyTotals all = parts.all().stream().reduce(KeyTotals::absorb).orElseThrow();
        return new RelatedRows.Keyed<>(new KeyMap.Range(keys.min(), size), all);
    }

    private boolean add(RowCursor cursor, CellSource key, long low, @Nullable CellSource addends) {
        long[] amounts = LongArrays.EMPTY_ARRAY;
        for (Batch batch = new Batch(); cursor.next(batch); ) {
            int count = batch.size();
            CellVector values = addends == null ? null : batch.read(addends);
            if (values != null && !values.hasNulls()) {
                add(batch.read(key).cells(), low, values.cells(), count);
                continue;
            }
            amounts = LongArrays.grow(amounts, count, 0);
            Arrays.fill(amounts, 0, count, 1);
            for (int i = 0; values != null && i < count; i++) {
                amounts[i] = values.isNull(i) ? 0 : values.cells()[i];
            }
            add(batch.read(key).cells(), low, amounts, count);
        }
        return true;
    }

    private void add(long[] keys, long low, long[] amounts, int count) {
        for (int i = 0; i < count; i++) {
            int at = (int) (keys[i] - low);
            long[] chunk = chunks[Layout.pageOf(at)];
            if (chunk == null) {
                chunk = new long[CHUNK];
                chunks[Layout.pageOf(at)] = chunk;
            }
            chunk[Layout.offsetOf(at)] += amounts[i];
        }
    }

    private KeyTotals absorb(KeyTotals twin) {
        for (int index = 0; index < chunks.length; index++) {
            long[] own = chunks[index];
            long[] other = twin.chunks[index];
            if (own == null) {
                chunks[index] = other;
            } else if (other != null) {
                for (int i = 0; i < CHUNK; i++) {
                    own[i] += other[i];
                }
            }
        }
        return this;
    }

    @Override
    public boolean isNull(int number) {
        return false;
    }

    @Override
    public long cell(int number) {
        long[] chunk = chunks[Layout.pageOf(number)];
        return chunk == null ? 0 : chunk[Layout.offsetOf(number)];
    }
}
