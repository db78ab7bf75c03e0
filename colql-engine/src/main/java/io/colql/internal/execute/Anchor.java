package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Keyset;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.Positional;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Limits;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The row that a page goes on behind. Rows that tie with it come in insertion order, so its key finds its place among
 * them. If the place is in doubt and that matters, the query fails, as it could only repeat rows or skip them.
 *
 * @param knows whether the row's value for a column is known
 * @param values gives that value, as its codec takes it
 * @param named the position's values by name, among which may be those of computed sort keys
 */
record Anchor(
        Shape<?> shape,
        List<SortKey> order,
        Predicate<StoredColumn> knows,
        Function<StoredColumn, @Nullable Object> values,
        Map<String, ?> named) {
    Anchor {
        Limits.check(order.size(), Limits.POSITION_KEYS, "sort keys to page by", shape.table());
    }

    /** Refuses values that the order or the key lacks, or cannot have. */
    void checkValues(Version version) {
        List<StoredColumn> keyColumns = RowKey.tableKey(shape, version).key().columns();
        new Keyset(order, position(), Keyset.NO_TIED_ROW).behind();
        keyColumns.forEach(this::checkNotNull);
        keyColumns.forEach(this::hasValueIn);
    }

    /** Returns its place among a query's matches in a version. */
    Keyset placeAmong(Criterion matches, Version version) {
        HashIndex key = RowKey.tableKey(shape, version);
        if (!mayTie(key)) {
            return new Keyset(order, position(), Keyset.NO_TIED_ROW);
        }
        Store store = version.store();
        int[] places = placesIn(store, key);
        int last = places.length == 0 ? store.rowLimit() : places[places.length - 1];
        Keyset place = new Keyset(order, position(), last + 1L);
        if (places.length != 1) {
            CellSet inDoubt = CellSet.range(places.length == 0 ? 0 : places[0] + 1L, last - 1L);
            checkNone(store, List.of(matches, place.tiesAmong(inDoubt)), key);
        }
        return place;
    }

    boolean mayTie(@Nullable HashIndex key) {
        return key == null || !key.key().columns().stream().allMatch(column -> SortKey.tellsApart(order, column));
    }

    private List<@Nullable Object> position() {
        List<@Nullable Object> position = new ArrayList<>();
        for (SortKey sort : order) {
            boolean isNamed = sort.operand() instanceof Positional
                    && named.containsKey(sort.operand().name());
            position.add(isNamed ? named.get(sort.operand().name()) : valueOf(sort, values));
        }
        return position;
    }

    private void checkNone(Store store, List<Criterion> inDoubt, HashIndex key) {
        Scan scan = new Scan(store, Combination.of(true, inDoubt).resolve(new Evaluator(store)));
        if (scan.cursor(0, store.pageCount()).next(new Batch())) {
            String detail =
                    "the row to go on behind was deleted, so its place among the rows that tie with it is not known;"
                            + " end the order with the key, " + key.key().name();
            throw new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), null, detail, null);
        }
    }

    /** A key that is only a unique index may have a null, which many rows can share. In a view's key, null is a value. */
    private void checkNotNull(StoredColumn keyColumn) {
        boolean mayBeNull = !shape.key().isEmpty() && keyColumn.codec().type().isNullable();
        if (!mayBeNull && values.apply(keyColumn) == null) {
            throw keyColumn
                    .codec()
                    .failure(ErrorCode.NULL_VALUE, "expected a row with a key to go on behind, got null");
        }
    }

    /**
     * Returns, ascending, the ids that the row may have had. Deleted rows count until they are compacted away, and there are
     * several if the key was inserted again with the same values.
     */
    private int[] placesIn(Store store, HashIndex index) {
        List<StoredColumn> columns = index.key().columns();
        IntArrayList rows = new IntArrayList();
        Criterion hasKey =
                Combination.of(true, columns.stream().map(this::hasValueIn).toList());
        if (store.deletedRows() > 0) {
            new Scan(store, hasKey.resolve(new Evaluator(store))).addDeletedMatches(rows);
        }
        if (columns.stream().anyMatch(column -> values.apply(column) == null)) {
            // The index leaves out a key with a null.
            Scan scan = new Scan(store, hasKey.resolve(new Evaluator(store)));
            rows.addAll(scan.cursor(0, store.pageCount()).drain());
        } else {
            int live = index.findValues(
                    store,
                    columns.stream()
                            .map(column -> column.codec().literal(values.apply(column)))
                            .toArray());
            if (live >= 0) {
                rows.add(live);
            }
        }
        int[] all = rows.intStream().sorted().toArray();
        if (all.length < 2) {
            return all;
        }
        int[] alike = Arrays.stream(all).filter(row -> mayBe(store, row)).toArray();
        return alike.length == 0 ? all : alike;
    }

    private boolean mayBe(Store store, int row) {
        return shape.columns().stream().filter(knows).allMatch(column -> {
            // A sweep takes the text out of deleted rows.
            boolean swept = !store.isLive(row)
                    && column.in(store).isInterned()
                    && column.in(store).isNull(row);
            return swept || hasValueIn(column).resolve(new Evaluator(store)).test(row);
        });
    }

    private Criterion hasValueIn(StoredColumn column) {
        return Keyset.equalTo(column, values.apply(column));
    }

    /** Returns a sort key's value for a row with these values in its columns. */
    static @Nullable Object valueOf(SortKey sort, Function<StoredColumn, @Nullable Object> values) {
        Operand operand = operandOf(sort);
        return operand instanceof Positional computed
                ? computed.valueFor(values)
                : values.apply((StoredColumn) operand);
    }

    /** Returns a sort key's operand, or refuses one whose value a row does not tell. */
    static Operand operandOf(SortKey sort) {
        Operand operand = sort.operand();
        if (operand instanceof StoredColumn || (operand instanceof Positional computed && computed.hasPosition())) {
            return operand;
        }
        throw operand.codec()
                .failure(
                        ErrorCode.INVALID_QUERY,
                        "after needs an order by stored columns, or by the rank of a search in some");
    }
}
