package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Converter;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column type of a record's component: the one that its annotation states, or else the default for its class. */
final class ComponentTypes {
    private static final String SUPPORTED = "byte, short, int, long, float, double, boolean or their boxes, String, "
            + "an enum, BigDecimal, LocalDate, LocalTime, LocalDateTime, OffsetDateTime, Instant, Duration, UUID, "
            + "a Set, a List or a record, or of a class that has a converter";
    private static final Map<Class<?>, ColumnType> DEFAULTS = Stream.of(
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
                    ColumnType.UUID,
                    ColumnType.OFFSET_DATETIME,
                    ColumnType.TIME,
                    ColumnType.DURATION)
            .collect(Collectors.toMap(ColumnType::javaType, type -> type));

    private ComponentTypes() {}

    /** Returns whether a component is a column without a converter. */
    static boolean isBuiltIn(RecordComponent component) {
        Class<?> type = component.getType();
        if (isCollection(type)) {
            Class<?> element = elementOf(component);
            return element.isEnum()
                    || Set.of(String.class, UUID.class, Byte.class, Short.class, Integer.class, Long.class)
                            .contains(element);
        }
        return type.isEnum() || type == BigDecimal.class || DEFAULTS.containsKey(boxed(type));
    }

    static ColumnType of(RecordComponent component) {
        Class<?> javaType = component.getType();
        ColqlType declared = RecordAccess.annotation(component, ColqlType.class);
        if (declared == null) {
            return javaType.isPrimitive()
                    ? defaultFor(component)
                    : defaultFor(component).nullable();
        }
        String name = declared.value().strip();
        if (javaType.isEnum() || (isCollection(javaType) && elementOf(component).isEnum())) {
            ColumnType type = name.endsWith("?") ? defaultFor(component).nullable() : defaultFor(component);
            String plain =
                    javaType.isEnum() ? "dictionary" : type.kind().name().toLowerCase(Locale.ROOT) + "(dictionary)";
            if (!name.equals(plain)
                    && !name.equals(plain + "?")
                    && !ColumnType.parse(name).equals(type)) {
                throw invalid("an enum component is \"" + plain + "\" or \"" + plain + "?\", not \"" + name + '"');
            }
            return type;
        }
        ColumnType type = ColumnType.parse(name);
        if (!holds(component, type)) {
            ColumnType element = type.elementType();
            throw invalid("type " + type + " needs a component of type "
                    + type.javaType().getSimpleName()
                    + (element == null ? "" : "<" + element.javaType().getSimpleName() + ">") + ", not "
                    + javaType.getSimpleName());
        }
        if (type.isNullable() && javaType.isPrimitive()) {
            throw invalid("type " + type + " is nullable, so the component must be "
                    + type.javaType().getSimpleName());
        }
        return type;
    }

    /** Returns the type of a component that has a converter, which an annotation may narrow. */
    static ColumnType of(RecordComponent component, Converter converter) {
        ColqlType declared = RecordAccess.annotation(component, ColqlType.class);
        ColumnType type = declared == null ? converter.type().nullable() : ColumnType.parse(declared.value());
        if (type.javaType() != converter.type().javaType()) {
            throw invalid("its converter gives values of type " + converter.type() + ", not " + type);
        }
        return type;
    }

    /** Returns the type of a view's component, which is given values of some type. */
    static ColumnType filledWith(ColumnType values, RecordComponent component, @Nullable Converter converter) {
        boolean allowsNull = values.isNullable() && !component.getType().isPrimitive();
        boolean takesThem = converter != null || holds(component, values);
        if (takesThem
                && allowsNull == values.isNullable()
                && RecordAccess.annotation(component, ColqlType.class) == null) {
            return values;
        }
        ColumnType type = converter == null ? of(component) : of(component, converter);
        return allowsNull ? type.nullable() : type;
    }

    /** Returns whether a component can take a type's values as they are. */
    static boolean holds(RecordComponent component, ColumnType type) {
        ColumnType element = type.elementType();
        return boxed(component.getType()) == type.javaType()
                && (element == null || element.javaType() == elementOf(component));
    }

    private static ColumnType defaultFor(RecordComponent component) {
        if (!isCollection(component.getType())) {
            return defaultFor(component.getType());
        }
        Class<?> element = elementOf(component);
        if (!element.isEnum() && !DEFAULTS.containsKey(element)) {
            throw invalid("expected elements that are strings, enums, whole numbers or UUIDs, got "
                    + component.getGenericType().getTypeName());
        }
        return component.getType() == Set.class
                ? ColumnType.set(defaultFor(element))
                : ColumnType.list(defaultFor(element));
    }

    @SuppressWarnings("unchecked")
    private static ColumnType defaultFor(Class<?> javaType) {
        if (javaType.isEnum()) {
            return ColumnType.dictionary((Class<? extends Enum<?>>) javaType);
        }
        if (javaType == BigDecimal.class) {
            throw invalid("a BigDecimal needs its scale: annotate it, for example with @ColqlType(\"decimal(2)\")");
        }
        ColumnType type = DEFAULTS.get(boxed(javaType));
        if (type == null) {
            throw invalid("expected a component of type " + SUPPORTED + ", got " + javaType.getTypeName());
        }
        return type;
    }

    private static boolean isCollection(Class<?> type) {
        return type == Set.class || type == List.class;
    }

    /** Returns a collection's element class, which Kotlin writes as a wildcard's bound; or Object if it names none. */
    static Class<?> elementOf(RecordComponent component) {
        Type element = component.getGenericType() instanceof ParameterizedType generic
                ? generic.getActualTypeArguments()[0]
                : Object.class;
        element = element instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : element;
        return element instanceof Class<?> known ? known : Object.class;
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    private static ColqlException invalid(String detail) {
        return new ColqlException(ErrorCode.INVALID_SCHEMA, detail);
    }
}
