package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Positional;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Facades;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query from a position, either way. Its order ends in the table's key, so a position holds in any copy of the
 * table.
 */
public final class Scrolling<T> {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private final RowQuery<T, T> query;

    private Scrolling(RowQuery<T, T> query) {
        this.query = query;
    }

    /** Returns what is behind a public query of rows of this class, unless that has chosen its rows' places already. */
    @SuppressWarnings("unchecked")
    public static <T> Scrolling<T> of(Iterable<T> facade) {
        RowQuery<T, T> query = Facades.unwrap(Arguments.present(facade, "query"), RowQuery.class);
        QuerySpec<T> spec = query.spec();
        if (spec.window().applied() || spec.limitBy() != null || spec.anchor() != null) {
            throw spec.invalid("expected a query without offset, limit, limitBy or after, to sort and read in pages");
        }
        return new Scrolling<>(query);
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
                .filter(column -> !SortKey.tellsApart(query.spec().order(), column))
                .map(StoredColumn::name)
                .toList();
    }

    /** Returns the names of the values that a position has, or fails if the query can have none. */
    public List<String> positionColumns() {
        RowKey.checkHasKey(shape(), query.scope().version());
        return query.spec().order().stream()
                .map(sort -> Anchor.operandOf(sort).name())
                .distinct()
                .toList();
    }

    /** Returns a row's values in the columns of the order, in a form that any JSON library reads back unchanged. */
    public Map<String, @Nullable Object> positionOf(T row) {
        Map<String, @Nullable Object> position = new LinkedHashMap<>();
        for (SortKey sort : query.spec().order()) {
            Object value = Anchor.valueOf(sort, column -> shape().valueOf(row, column));
            position.put(
                    sort.operand().name(),
                    value == null ? null : portable(sort.operand().codec().convert(value)));
        }
        return position;
    }

    /** Takes the values of computed sort keys out of a position that a client sent, and returns them in their types. */
    public Map<String, @Nullable Object> takeComputed(Map<String, ?> position) {
        Map<String, @Nullable Object> computed = new LinkedHashMap<>();
        for (SortKey sort : query.spec().order()) {
            if (sort.operand() instanceof Positional operand && position.containsKey(operand.name())) {
                Object value = position.remove(operand.name());
                try {
                    computed.put(
                            operand.name(),
                            value == null ? null : operand.codec().parse(value.toString()));
                } catch (ColqlException e) {
                    throw new BadRequestException(e);
                }
            }
        }
        return computed;
    }

    /** A JSON number may be read as a double, so a value that one could round goes as text, and so do times. */
    private static Object portable(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        boolean survives = value instanceof Long whole
                ? whole > -EXACT_IN_DOUBLE && whole < EXACT_IN_DOUBLE
                : value instanceof Boolean || (value instanceof Number && !(value instanceof Float));
        return survives ? value : value.toString();
    }

    /** Returns the rows next to a position, the nearest first. An empty position is the start, or backwards the end. */
    public List<T> read(Map<String, ?> position, boolean backwards, long limit) {
        List<SortKey> order = query.spec().order();
        QuerySpec<T> ordered = query.spec()
                .withOrder(backwards ? order.stream().map(SortKey::reversed).toList() : order);
        QuerySpec<T> behind = position.isEmpty()
                ? ordered
                : ordered.after(position, query.scope().version());
        return query.refine(spec -> behind).limit(limit).list();
    }
}
