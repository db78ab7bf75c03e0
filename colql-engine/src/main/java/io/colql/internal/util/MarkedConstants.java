package io.colql.internal.util;

import io.colql.UnknownValue;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/** The names of each enum's constants that have {@link UnknownValue}. */
public final class MarkedConstants {
    private static final ClassValue<List<String>> NAMES = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            return Arrays.stream(type.getFields())
                    .filter(field -> field.isEnumConstant() && field.isAnnotationPresent(UnknownValue.class))
                    .map(Field::getName)
                    .toList();
        }
    };

    private MarkedConstants() {}

    /** Returns none for a class that is no enum. */
    public static List<String> of(Class<?> type) {
        return type.isEnum() ? NAMES.get(type) : List.of();
    }
}
