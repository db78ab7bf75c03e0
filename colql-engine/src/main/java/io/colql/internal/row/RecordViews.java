package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.util.Lists;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One table's views of records. Making a reader takes far longer than a small query, so they are kept. */
final class RecordViews {
    /** Far more than a program has, unless it makes up names as it goes. */
    private static final int MOST_READERS = 1024;

    private final Map<List<?>, Filling> fillings = new ConcurrentHashMap<>();
    private final Map<List<?>, List<String>> columnNames = new ConcurrentHashMap<>();

    /**
     * How a record is filled. It holds no computed operand, which might hold another table.
     *
     * @param names those of the record's columns
     */
    private record Filling(List<String> names, @Nullable Schema columns, RowReader<?> reader) {}

    /** All that a reader depends on of an operand. */
    private record Signature(
            String name,
            String formula,
            Object type,
            @Nullable StoredColumn origin) {
        static Signature of(Operand operand) {
            return new Signature(
                    operand.name(),
                    operand instanceof Alias alias ? alias.operand().name() : "",
                    operand instanceof NestedRows nested ? nested.rowType() : operand.type(),
                    operand.origin());
        }
    }

    /** Fills each component from the given operand of its name, or else from the table's column. */
    @SuppressWarnings("unchecked")
    <R> RowView<R> of(
            Class<R> type,
            List<Operand> given,
            String table,
            Predicate<String> isColumn,
            Function<String, Operand> columns) {
        Map<String, Operand> named = new LinkedHashMap<>();
        List<Object> key = new ArrayList<>(List.of(type));
        for (Operand operand : given) {
            named.put(operand.name(), operand);
            key.add(Signature.of(operand));
        }
        Function<List<String>, List<Operand>> operandsOf =
                names -> Lists.map(names, name -> named.containsKey(name) ? named.get(name) : columns.apply(name));
        Filling filling = fillings.get(key);
        if (filling == null) {
            RowView<R> view = RowView.ofRecords(type, isColumn.or(named::containsKey), names -> {
                named.keySet().forEach(name -> checkHasComponent(type, names, table, name));
                return operandsOf.apply(names);
            });
            filling = new Filling(view.operands().stream().map(Operand::name).toList(), view.columns(), view.reader());
            keep(fillings, key, filling);
        }
        return new RowView<>(type, filling.columns, operandsOf.apply(filling.names), (RowReader<R>) filling.reader);
    }

    /**
     * Fills a record from operands that are chosen by the names of its columns.
     *
     * @param whole the components that stand for one operand, even if they are records
     */
    <R> RowView<R> ofChosen(
            Class<R> type, List<String> whole, String table, Function<List<String>, List<Operand>> operandsOf) {
        List<Object> key = List.of(type, whole);
        List<String> names = columnNames.get(key);
        if (names == null) {
            names = Lists.map(
                    Component.leaves(Component.of(type, (path, record) -> whole.contains(path))), Component::path);
            keep(columnNames, key, names);
        }
        return of(type, operandsOf.apply(names), table, path -> false, path -> {
            throw new IllegalStateException("No operand was chosen for " + path);
        });
    }

    private static <V> void keep(Map<List<?>, V> kept, List<?> key, V value) {
        if (kept.size() >= MOST_READERS) {
            kept.clear();
        }
        kept.put(key, value);
    }

    private static void checkHasComponent(Class<?> type, List<String> components, String table, String name) {
        if (!components.contains(name)) {
            String detail = "expected the name of a component of " + type.getSimpleName() + ", which has "
                    + Messages.list(components) + "; name the value with as";
            throw new ColqlException(ErrorCode.INVALID_COLUMN, table, name, detail, null);
        }
    }
}
