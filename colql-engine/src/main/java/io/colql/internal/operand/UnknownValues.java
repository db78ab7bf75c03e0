package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.UnknownValue;
import io.colql.internal.util.MarkedConstants;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies an enum's {@link UnknownValue} to a column's values. */
public final class UnknownValues {
    private UnknownValues() {}

    /** Returns the name of the constant that takes the unknown values of a column or of its elements, if one does. */
    public static @Nullable String of(ColumnType type) {
        List<String> marked = MarkedConstants.of(
                Objects.requireNonNullElse(type.elementType(), type).javaType());
        return marked.isEmpty() ? null : marked.get(0);
    }

    /** Returns a value or a collection, with that constant's name in place of each name that the column's enum lacks. */
    public static @Nullable Object replace(ColumnType type, @Nullable Object value) {
        String unknown = of(type);
        ColumnType element = type.elementType();
        if (unknown != null && element != null && value instanceof Collection<?> elements) {
            return elements.stream().map(each -> replace(element, each)).toList();
        }
        boolean lacked = unknown != null
                && element == null
                && value instanceof String name
                && !type.values().contains(name);
        return lacked ? unknown : value;
    }
}
