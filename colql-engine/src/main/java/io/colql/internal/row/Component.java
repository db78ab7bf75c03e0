package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.internal.util.Limits;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record's component and the columns that it maps to: one, or for an embedded record those of its own components.
 * The columns of a whole record are numbered in the order of their declaration.
 *
 * @param path the names from the outermost record down, joined by dots
 * @param first the number of its first column
 * @param end one more than that of its last
 * @param children empty unless it is an embedded record
 */
record Component(RecordComponent declared, String path, int first, int end, List<Component> children) {
    /** Returns a record's components. Those that are records are embedded, unless they are said to be one column. */
    static List<Component> of(Class<?> record, BiPredicate<String, Class<?>> isColumn) {
        return of(record, "", 0, isColumn, new ArrayDeque<>());
    }

    private static List<Component> of(
            Class<?> record,
            String prefix,
            int first,
            BiPredicate<String, Class<?>> isColumn,
            Deque<Class<?>> enclosing) {
        enclosing.push(record);
        List<Component> components = new ArrayList<>();
        int next = first;
        for (RecordComponent declared : declaredBy(record)) {
            String path = prefix + declared.getName();
            Class<?> type = declared.getType();
            List<Component> children = List.of();
            if (type.isRecord() && !isColumn.test(path, type)) {
                if (enclosing.contains(type)) {
                    String detail = type.getSimpleName()
                            + " contains itself, so it has no fixed set of columns; refer to it by its key, or add a converter";
                    throw new ColqlException(ErrorCode.INVALID_SCHEMA, null, path, detail, null);
                }
                children = of(type, path + ".", next, isColumn, enclosing);
            }
            int end = children.isEmpty() ? next + 1 : children.get(children.size() - 1).end;
            Limits.check(end, Limits.COLUMNS, "columns", null);
            components.add(new Component(declared, path, next, end, children));
            next = end;
        }
        enclosing.pop();
        return List.copyOf(components);
    }

    static RecordComponent[] declaredBy(Class<?> type) {
        if (!type.isRecord() || type.getRecordComponents().length == 0) {
            throw new ColqlException(
                    ErrorCode.INVALID_SCHEMA,
                    "expected a record class with at least one component, got " + type.getName());
        }
        RecordComponent[] components = type.getRecordComponents();
        int slots = Arrays.stream(components).mapToInt(Component::slotsOf).sum();
        Limits.check(
                slots, Limits.RECORD_SLOTS, "components, a long or double counting twice, in " + type.getName(), null);
        return components;
    }

    static int slotsOf(RecordComponent component) {
        return component.getType() == long.class || component.getType() == double.class ? 2 : 1;
    }

    /** Returns some components and all that are inside them, each before its children. */
    static Stream<Component> all(List<Component> components) {
        return components.stream().flatMap(component -> Stream.concat(Stream.of(component), all(component.children)));
    }

    /** Returns those that are columns, in order. */
    static List<Component> leaves(List<Component> components) {
        return all(components).filter(component -> !component.isEmbedded()).toList();
    }

    boolean isEmbedded() {
        return !children.isEmpty();
    }

    /** Returns whether it is a column that has a value whenever its own record is there. */
    boolean isRequired() {
        ColqlType stated = annotation(ColqlType.class);
        return !isEmbedded()
                && (type().isPrimitive()
                        || (stated != null && !stated.value().strip().endsWith("?")));
    }

    <A extends Annotation> @Nullable A annotation(Class<A> type) {
        return RecordAccess.annotation(declared, type);
    }

    Class<?> type() {
        return declared.getType();
    }

    /** Returns the value that a record with these components has for one of its columns. */
    static @Nullable Object valueOf(List<Component> components, Object record, int column) {
        int index = 0;
        while (components.get(index).end <= column) {
            index++;
        }
        Component holder = components.get(index);
        Object value = RecordAccess.component(record, index);
        return value != null && holder.isEmbedded() ? valueOf(holder.children, value, column) : value;
    }
}
