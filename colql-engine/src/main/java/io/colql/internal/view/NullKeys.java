package io.colql.internal.view;

import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a view's rows whose key has a null, which its unique index leaves out. A key is its cells, and then a bit for
 * each part that is null. Tidying changes ids and codes, so the rows are searched for again after that.
 */
final class NullKeys {
    private final List<StoredColumn> key;
    private @Nullable Map<LongArrayList, Integer> rows;
    private long sequence;

    NullKeys(List<StoredColumn> key) {
        this.key = key;
    }

    /** Returns the rows of the version that is being edited, for the editor to keep up to date. */
    Map<LongArrayList, Integer> in(Store store) {
        Map<LongArrayList, Integer> known = rows;
        if (known == null) {
            known = new HashMap<>();
            List<Criterion> tests = key.stream()
                    .map(column -> Binder.among(column, Collections.singleton(null)))
                    .toList();
            Scan scan = new Scan(store, Combination.of(false, tests).resolve(new Evaluator(store)));
            for (int row : scan.cursor(0, store.pageCount()).drain().toIntArray()) {
                known.put(keyOf(store, row), row);
            }
            rows = known;
        }
        return known;
    }

    private LongArrayList keyOf(Store store, int row) {
        long[] tuple = new long[key.size() + 1];
        for (int part = 0; part < key.size(); part++) {
            ColumnData cells = key.get(part).in(store);
            tuple[part] = cells.isNull(row) ? 0 : cells.key(row);
            tuple[key.size()] |= cells.isNull(row) ? 1L << part : 0;
        }
        return LongArrayList.wrap(tuple);
    }

    /** Hears that an edit starts from a version, which may not be the one that the last edit made. */
    void startFrom(Version version) {
        rows = version.sequence() == sequence ? rows : null;
    }

    /** Hears of the version that the view has after an edit. */
    void endAt(Version version) {
        sequence = version.sequence();
    }

    void remove(Store store, int row) {
        if (rows != null) {
            rows.remove(keyOf(store, row));
        }
    }
}
