package io.colql.internal.execute;

import io.colql.ErrorCode;
import io.colql.internal.filter.CellCriterion;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Keyset;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.RowId;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Limits;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row that a page goes on behind. Rows that tie with it come in insertion order, so its key finds its place among
 * them. If that place is gone, all of them come again, since repeating a row does less harm than skipping one.
 *
 * @param values gives the row's value for a column, as its codec takes it
 */
record Anchor(Shape<?> shape, List<SortKey> order, Function<StoredColumn, @Nullable Object> values) {
    Anchor {
        Limits.check(order.size(), Limits.POSITION_KEYS, "sort keys to page by", shape.table());
    }

    /** Returns what a row of a version must meet to be behind this one. */
    Criterion criterionIn(Version version) {
        HashIndex key = RowKey.tableKey(shape, version);
        List<@Nullable Object> position = new ArrayList<>();
        for (SortKey sort : order) {
            position.add(values.apply(columnOf(sort)));
        }
        List<StoredColumn> keyColumns = key.key().columns();
        keyColumns.forEach(this::checkNotNull);
        boolean hasNoTies = keyColumns.stream().allMatch(column -> SortKey.tellsApart(order, column));
        CellSet laterRows =
                hasNoTies ? CellSet.NONE : CellSet.range(placeIn(version.store(), key) + 1L, Long.MAX_VALUE);
        return Keyset.after(
                order, position, new CellCriterion(RowId.OPERAND, laterRows, false, ComparisonKind.OTHER, "after ?"));
    }

    /** A key that is only a unique index may have a null, which many rows can share. */
    private void checkNotNull(StoredColumn keyColumn) {
        if (values.apply(keyColumn) == null) {
            throw keyColumn
                    .codec()
                    .failure(ErrorCode.NULL_VALUE, "expected a row with a key to go on behind, got null");
        }
    }

    /** Returns the id of the row with the key, even if it was deleted since; or -1 if it was compacted away. */
    private int placeIn(Store store, HashIndex index) {
        List<StoredColumn> columns = index.key().columns();
        Object[] key = columns.stream()
                .map(column -> column.codec().literal(values.apply(column)))
                .toArray();
        int live = index.findValues(store, key);
        if (live >= 0) {
            return live;
        }
        List<Criterion> parts = IntStream.range(0, key.length)
                .mapToObj(part -> Keyset.equalTo(columns.get(part), key[part]))
                .toList();
        return new Scan(store, Combination.of(true, parts).resolve(new Evaluator(store))).lastMatchLiveOrNot();
    }

    static StoredColumn columnOf(SortKey sort) {
        if (sort.operand() instanceof StoredColumn column) {
            return column;
        }
        throw sort.operand().codec().failure(ErrorCode.INVALID_QUERY, "after needs an order by stored columns");
    }
}
