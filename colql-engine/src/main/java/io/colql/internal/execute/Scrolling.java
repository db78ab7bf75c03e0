package io.colql.internal.execute;

import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.util.Arguments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a query from a position, either way. Its order ends in the table's key, so a position holds in any copy of the table. */
public final class Scrolling<T> {
    private static volatile @Nullable Function<Object, RowQuery<?, ?>> unwrap;

    private final RowQuery<T, T> query;

    private Scrolling(RowQuery<T, T> query) {
        this.query = query;
    }

    /** Called as the public query's class is initialized. Internals know no facade, so the query comes as an object. */
    public static void install(Function<Object, RowQuery<?, ?>> accessor) {
        unwrap = accessor;
    }

    /** Returns what is behind a public query of rows of this class. */
    @SuppressWarnings("unchecked")
    public static <T> Scrolling<T> of(Iterable<T> query) {
        Arguments.present(query, "query");
        return new Scrolling<>((RowQuery<T, T>) Objects.requireNonNull(unwrap).apply(query));
    }

    public Shape<T> shape() {
        return query.spec().shape();
    }

    public boolean isOrdered() {
        return !query.spec().order().isEmpty();
    }

    /** Returns the columns of the table's key, if it has one, that the order lacks to have no ties. */
    public List<String> tieBreakers() {
        HashIndex key = RowKey.findTableKey(shape(), query.scope().version());
        List<StoredColumn> columns = key == null ? List.of() : key.key().columns();
        return columns.stream()
                .filter(column -> query.spec().order().stream()
                        .noneMatch(sort -> sort.operand().equals(column) && sort.collation() != Collation.FOLDED))
                .map(StoredColumn::name)
                .toList();
    }

    /** Returns the names of the values that a position has, or fails if the query can have none. */
    public List<String> positionColumns() {
        RowKey.tableKey(shape(), query.scope().version());
        return query.spec().order().stream()
                .map(sort -> Anchor.columnOf(sort).name())
                .distinct()
                .toList();
    }

    /** Returns a row's values in the columns of the order. */
    public Map<String, @Nullable Object> positionOf(T row) {
        Map<String, @Nullable Object> position = new LinkedHashMap<>();
        for (SortKey sort : query.spec().order()) {
            StoredColumn column = Anchor.columnOf(sort);
            position.put(column.name(), shape().valueOf(row, column));
        }
        return position;
    }

    /** Returns the rows next to a position, the nearest first. An empty position is the start, or backwards the end. */
    public List<T> read(Map<String, ?> position, boolean backwards, long limit) {
        List<SortKey> order = new ArrayList<>(query.spec().order());
        if (backwards) {
            order.replaceAll(sort -> new SortKey(
                    sort.operand(),
                    sort.collation(),
                    new Direction(
                            !sort.direction().descending(), !sort.direction().nullsFirst())));
        }
        QuerySpec<T> ordered = query.spec().orderBy(List.of()).withOrder(Collections.unmodifiableList(order));
        QuerySpec<T> behind = position.isEmpty()
                ? ordered
                : ordered.after(position, query.scope().version());
        return query.refine(spec -> behind).limit(limit).list();
    }
}
