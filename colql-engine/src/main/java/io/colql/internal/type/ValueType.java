package io.colql.internal.type;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column type as its codec knows it. It prints as the type's name.
 *
 * @param word the name of its kind, such as {@code decimal}
 * @param scale the digits after the point of a decimal, or of a time's seconds
 * @param values those of a closed set
 * @param element the type of a collection's elements
 */
public record ValueType(
        String word,
        Class<?> javaType,
        int scale,
        List<String> values,
        @Nullable ValueType element,
        boolean isNullable) {
    public static final ValueType INT32 = plain("int32", Integer.class);
    public static final ValueType INT64 = plain("int64", Long.class);
    public static final ValueType BOOLEAN = plain("boolean", Boolean.class);
    public static final ValueType STRING = plain("string", String.class);

    private static ValueType plain(String word, Class<?> javaType) {
        return new ValueType(word, javaType, 0, List.of(), null, false);
    }

    public static ValueType of(
            Enum<?> kind,
            Class<?> javaType,
            int scale,
            List<String> values,
            @Nullable ValueType element,
            boolean nullable) {
        return new ValueType(kind.name().toLowerCase(Locale.ROOT), javaType, scale, values, element, nullable);
    }

    public boolean isDecimal() {
        return javaType == BigDecimal.class;
    }

    /** Returns whether a value may come back as one that is not equal to it: rescaled, or cut to microseconds. */
    public boolean adjustsValues() {
        return isDecimal() || scale == TimeCodec.MICROSECOND_DIGITS;
    }

    public ValueType notNull() {
        return new ValueType(word, javaType, scale, values, element, false);
    }

    @Override
    public String toString() {
        String arguments = null;
        if (element != null) {
            arguments = element.toString();
        } else if (!values.isEmpty()) {
            arguments = CommaList.join(values);
        } else if (isDecimal() || scale == TimeCodec.MICROSECOND_DIGITS) {
            arguments = Integer.toString(scale);
        }
        return new TypeName(word, arguments, isNullable).toString();
    }
}
