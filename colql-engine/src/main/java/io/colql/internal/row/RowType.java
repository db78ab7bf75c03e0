package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ColqlTable;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.operand.Converter;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A record class or a schema, which becomes a {@link Shape} once a table's name, converters and key are known.
 *
 * @param schema null for a record
 */
public record RowType<T>(Class<T> rowClass, @Nullable Schema schema, String defaultName) {
    public static RowType<Row> ofSchema(Schema schema) {
        return new RowType<>(Row.class, schema, "table");
    }

    public static <T> RowType<T> ofRecord(Class<T> type) {
        Component.declaredBy(type);
        return new RowType<>(type, null, nameOf(type));
    }

    /** Returns the type of a view's rows: a record, or {@link Row}s of its operands. */
    public static <T> RowType<T> ofView(Class<T> type, List<Operand> operands) {
        return type == Row.class ? new RowType<>(type, RowView.schemaOf(operands), "view") : ofRecord(type);
    }

    private static String nameOf(Class<?> type) {
        ColqlTable annotation = type.getAnnotation(ColqlTable.class);
        if (annotation != null && !annotation.value().isBlank()) {
            return annotation.value();
        }
        String name = type.getSimpleName();
        return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    /** Returns whether the columns are known already: no component is a record, or has a class that needs a converter. */
    public boolean isSettled() {
        return schema != null || Arrays.stream(rowClass.getRecordComponents()).allMatch(ComponentTypes::isBuiltIn);
    }

    /** Returns what annotations declare. The converters say which records are embedded. */
    public Annotations annotations(String table, Map<Class<?>, Converter> converters) {
        return new Annotations(table, rowClass, schema == null ? components(table, converters) : List.of());
    }

    private List<Component> components(String table, Map<Class<?>, Converter> converters) {
        return placed(table, null, () -> Component.of(rowClass, (path, type) -> converters.containsKey(type)));
    }

    /**
     * Returns the shape of a table of these rows.
     *
     * @param key the names of its columns
     */
    public Shape<T> shape(String table, Map<Class<?>, Converter> converters, List<String> key) {
        return viewShape(table, converters, key, List.of());
    }

    /**
     * Returns the shape of a table whose columns are filled from operands, if there are any. A column then takes its
     * operand's type unless it declares another, and allows null if the operand does, in the key too.
     */
    @SuppressWarnings("unchecked") // The rows of a schema are Rows.
    public Shape<T> viewShape(
            String table, Map<Class<?>, Converter> converters, List<String> key, List<Operand> operands) {
        List<String> notNull = operands.isEmpty() ? key : List.of();
        List<StoredColumn> columns = new ArrayList<>();
        RowMapping<T> mapping;
        if (schema == null) {
            List<Component> components = components(table, converters);
            for (Component leaf : Component.leaves(components)) {
                Converter converter = operands.isEmpty()
                        ? converters.get(leaf.type())
                        : converterOf(operands.get(columns.size()), leaf.type());
                ColumnType given =
                        operands.isEmpty() ? null : operands.get(columns.size()).type();
                ColumnType type = placed(
                        table,
                        leaf.path(),
                        () -> given != null
                                ? ComponentTypes.filledWith(given, leaf.declared(), converter)
                                : converter == null
                                        ? ComponentTypes.of(leaf.declared())
                                        : ComponentTypes.of(leaf.declared(), converter));

                columns.add(new StoredColumn(
                        table,
                        columns.size(),
                        leaf.path(),
                        leaf.path().contains(".") ? type.nullable() : type,
                        converter,
                        notNull.contains(leaf.path())));
            }
            mapping = new RecordMapping<>(rowClass, components, columns);
        } else {
            schema.columns()
                    .forEach((name, type) -> columns.add(
                            new StoredColumn(table, columns.size(), name, type, null, notNull.contains(name))));
            mapping = (RowMapping<T>) new NamedMapping(table, columns);
        }
        return new Shape<>(table, rowClass, List.copyOf(columns), key, mapping);
    }

    /** Two tables may store one class in different ways, so a value keeps the converter that it was stored with. */
    private static @Nullable Converter converterOf(Operand operand, Class<?> component) {
        StoredColumn origin = operand.origin();
        Converter converter = origin == null ? null : origin.converter();
        return converter != null && converter.javaType() == component ? converter : null;
    }

    /** Adds the table, and the column if it is known, to a refusal. */
    private static <R> R placed(String table, @Nullable String column, Supplier<R> step) {
        try {
            return step.get();
        } catch (ColqlException e) {
            throw new ColqlException(e.code(), table, column == null ? e.column() : column, e.detail(), null);
        }
    }
}
