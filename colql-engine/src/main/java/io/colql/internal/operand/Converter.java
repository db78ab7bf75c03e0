package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.util.Arguments;
import java.math.BigInteger;
import java.util.function.Function;

/**
 * Stores values of a class that has no column type as values of one that has.
 *
 * @param type that of the stored values
 */
public record Converter(
        Class<?> javaType, ColumnType type, Function<Object, ?> toStored, Function<Object, ?> fromStored) {
    @SuppressWarnings("unchecked") // Each function is given only what the other one, or its class, stands for.
    public static Converter of(Class<?> javaType, ColumnType type, Function<?, ?> toStored, Function<?, ?> fromStored) {
        Arguments.present(javaType, "class");
        Arguments.present(type, "type");
        Arguments.check(
                !javaType.isPrimitive() && !javaType.isAssignableFrom(type.javaType()),
                "a converter needs a class that is no primitive, and whose values can be told from the stored ones");
        // Their typed columns add and match the stored values, which would then stand for something else.
        boolean hasOperations = javaType == String.class
                || (Number.class.isAssignableFrom(javaType)
                        && javaType != BigInteger.class
                        && javaType.getPackageName().startsWith("java."));
        Arguments.check(
                !hasOperations,
                "numbers and strings are stored as they are; choose their type with @ColqlType, or wrap them in a record");
        return new Converter(
                javaType, type, (Function<Object, ?>) Arguments.present(toStored, "function to store with"), (Function<
                                Object, ?>)
                        Arguments.present(fromStored, "function to read with"));
    }
}
