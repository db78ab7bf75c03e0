package io.colql.internal.row;

import io.colql.internal.type.Codec;
import io.colql.internal.type.ValueType;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a record's constructor the values that the table will give back: times cut to microseconds, and decimals at
 * their column's scale. It might refuse those though it accepted the caller's, and the row could then never be read.
 */
final class StoredForm<T> {
    private final Class<T> type;
    private final Codec[] codecs;
    private final int[] adjusted;
    private final MethodHandle constructor;

    private StoredForm(Class<T> type, Codec[] codecs, int[] adjusted) {
        this.type = type;
        this.codecs = codecs;
        this.adjusted = adjusted;
        this.constructor = RecordHandles.constructor(type).asFixedArity().asSpreader(Object[].class, codecs.length);
    }

    /** Returns null if no column adjusts its values. */
    static <T> @Nullable StoredForm<T> of(Class<T> type, Codec[] codecs) {
        int[] adjusted = IntStream.range(0, codecs.length)
                .filter(column -> adjusts(codecs[column].type()))
                .toArray();
        return adjusted.length == 0 ? null : new StoredForm<>(type, codecs, adjusted);
    }

    private static boolean adjusts(ValueType type) {
        return type.isDecimal() || type.scale() == 6;
    }

    /** Returns the record as it would be read back. */
    T apply(T record) {
        for (int column : adjusted) {
            Object value = RecordHandles.component(record, column);
            if (value != null && !value.equals(codecs[column].convert(value))) {
                return rebuild(record);
            }
        }
        return record;
    }

    private T rebuild(T record) {
        @Nullable Object[] components = new Object[codecs.length];
        Arrays.setAll(components, column -> RecordHandles.component(record, column));
        for (int column : adjusted) {
            Object value = components[column];
            components[column] = value == null ? null : codecs[column].convert(value);
        }
        try {
            return type.cast(constructor.invoke(components));
        } catch (Throwable e) {
            throw RecordHandles.unchecked(e);
        }
    }
}
