package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.Row;
import io.colql.Schema;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Messages;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * What a record class or a schema says about a table, before the table has its name.
 *
 * @param declaredIndexes the columns that annotations give each kind of index
 */
public record RowType<T>(
        Class<T> rowClass, Schema schema, String defaultName, Map<IndexKind, List<String>> declaredIndexes) {
    private static final String SUPPORTED = "byte, short, int, long, float, double, boolean or their boxes, String, "
            + "an enum, BigDecimal, LocalDate, LocalDateTime, Instant or UUID";
    private static final List<ColumnType> DEFAULT_TYPES = List.of(
            ColumnType.INT8,
            ColumnType.INT16,
            ColumnType.INT32,
            ColumnType.INT64,
            ColumnType.FLOAT32,
            ColumnType.FLOAT64,
            ColumnType.BOOLEAN,
            ColumnType.STRING,
            ColumnType.DATE,
            ColumnType.DATETIME,
            ColumnType.TIMESTAMP,
            ColumnType.UUID);

    public static RowType<Row> ofSchema(Schema schema) {
        return new RowType<>(Row.class, schema, "table", Map.of());
    }

    public static <T> RowType<T> ofRecord(Class<T> type) {
        String name = nameOf(type);
        Schema.Builder schema = Schema.builder();
        Map<IndexKind, List<String>> indexes = new EnumMap<>(IndexKind.class);
        for (RecordComponent component : componentsOf(type)) {
            try {
                schema.column(component.getName(), typeOf(component));
            } catch (ColqlException e) {
                throw new ColqlException(e.code(), name, component.getName(), e.detail(), null);
            }
            for (IndexKind kind : IndexKind.values()) {
                if (declares(component, kind)) {
                    indexes.computeIfAbsent(kind, unused -> new ArrayList<>()).add(component.getName());
                }
            }
        }
        return new RowType<>(type, schema.build(), name, indexes);
    }

    @SuppressWarnings("unchecked") // A class that is no record is Row.
    public Shape<T> shape(String table) {
        List<StoredColumn> columns = new ArrayList<>();
        schema.columns().forEach((name, type) -> columns.add(new StoredColumn(table, columns.size(), name, type)));
        RowMapping<T> mapping = rowClass.isRecord()
                ? new RecordMapping<>(rowClass, columns)
                : (RowMapping<T>) new NamedMapping(table, columns);
        return new Shape<>(table, rowClass, List.copyOf(columns), mapping);
    }

    /** Returns a column as a table of this name would have it, or fails with {@code INVALID_COLUMN}. */
    public StoredColumn column(String table, String name) {
        ColumnType type = schema.columns().get(name);
        if (type == null) {
            throw Messages.unknownColumn(table, name, schema.names());
        }
        return new StoredColumn(table, schema.names().indexOf(name), name, type);
    }

    static RecordComponent[] componentsOf(Class<?> type) {
        if (!type.isRecord() || type.getRecordComponents().length == 0) {
            throw invalid("expected a record class with at least one component, got " + type.getName());
        }
        RecordComponent[] components = type.getRecordComponents();
        int slots = Arrays.stream(components).mapToInt(RowType::slotsOf).sum();
        Limits.check(
                slots, Limits.RECORD_SLOTS, "components, a long or double counting twice, in " + type.getName(), null);
        return components;
    }

    static int slotsOf(RecordComponent component) {
        return component.getType() == long.class || component.getType() == double.class ? 2 : 1;
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    private static String nameOf(Class<?> type) {
        ColqlTable annotation = type.getAnnotation(ColqlTable.class);
        if (annotation != null && !annotation.value().isBlank()) {
            return annotation.value();
        }
        String name = type.getSimpleName();
        return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    private static boolean declares(RecordComponent component, IndexKind kind) {
        return component.isAnnotationPresent(
                switch (kind) {
                    case UNIQUE -> UniqueIndex.class;
                    case EQUALITY -> EqualityIndex.class;
                    case SORTED -> SortedIndex.class;
                });
    }

    static ColumnType typeOf(RecordComponent component) {
        Class<?> javaType = component.getType();
        ColqlType declared = component.getAnnotation(ColqlType.class);
        if (declared == null) {
            return javaType.isPrimitive()
                    ? defaultFor(javaType)
                    : defaultFor(javaType).nullable();
        }
        String name = declared.value().strip();
        if (javaType.isEnum()) {
            ColumnType type = name.endsWith("?") ? defaultFor(javaType).nullable() : defaultFor(javaType);
            if (!name.equals("dictionary")
                    && !name.equals("dictionary?")
                    && !ColumnType.parse(name).equals(type)) {
                throw invalid("an enum component is \"dictionary\" or \"dictionary?\", not \"" + name + '"');
            }
            return type;
        }
        ColumnType type = ColumnType.parse(name);
        if (type.javaType() != boxed(javaType)) {
            throw invalid("type " + type + " needs a component of type "
                    + type.javaType().getSimpleName() + ", not " + javaType.getSimpleName());
        }
        if (type.isNullable() && javaType.isPrimitive()) {
            throw invalid("type " + type + " is nullable, so the component must be "
                    + type.javaType().getSimpleName());
        }
        return type;
    }

    @SuppressWarnings("unchecked")
    private static ColumnType defaultFor(Class<?> javaType) {
        if (javaType.isEnum()) {
            return ColumnType.dictionary((Class<? extends Enum<?>>) javaType);
        }
        if (javaType == BigDecimal.class) {
            throw invalid("a BigDecimal needs its scale: annotate it, for example with @ColqlType(\"decimal(2)\")");
        }
        return DEFAULT_TYPES.stream()
                .filter(type -> type.javaType() == boxed(javaType))
                .findFirst()
                .orElseThrow(
                        () -> invalid("expected a component of type " + SUPPORTED + ", got " + javaType.getTypeName()));
    }

    private static ColqlException invalid(String detail) {
        return new ColqlException(ErrorCode.INVALID_SCHEMA, detail);
    }
}
