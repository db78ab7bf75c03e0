package io.colql.internal.row;

import io.colql.ColumnType;
import io.colql.internal.type.Codec;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a record's constructor the times that a microsecond column will give back. It might accept two instants a
 * nanosecond apart and refuse two equal ones, and then the table would hold a row that can never be read.
 */
final class TimeCutter<T> {
    private final Class<T> type;
    private final Codec[] codecs;
    private final int[] cutColumns;
    private final MethodHandle constructor;

    private TimeCutter(Class<T> type, Codec[] codecs, int[] cutColumns) {
        this.type = type;
        this.codecs = codecs;
        this.cutColumns = cutColumns;
        this.constructor = RecordHandles.constructor(type).asFixedArity().asSpreader(Object[].class, codecs.length);
    }

    /** Returns null if no column cuts its values. */
    static <T> @Nullable TimeCutter<T> of(Class<T> type, Codec[] codecs) {
        int[] cutColumns = IntStream.range(0, codecs.length)
                .filter(column -> cuts(codecs[column].type()))
                .toArray();
        return cutColumns.length == 0 ? null : new TimeCutter<>(type, codecs, cutColumns);
    }

    private static boolean cuts(ColumnType type) {
        return (type.kind() == ColumnType.Kind.TIMESTAMP || type.kind() == ColumnType.Kind.DATETIME)
                && type.scale() < ColumnType.TIMESTAMP.scale();
    }

    /** Returns the record as it would be read back: itself, unless a time loses digits. */
    T cut(T record) {
        for (int column : cutColumns) {
            Object time = RecordHandles.component(record, column);
            if (time != null && !time.equals(codecs[column].convert(time))) {
                return rebuild(record);
            }
        }
        return record;
    }

    private T rebuild(T record) {
        @Nullable Object[] components = new Object[codecs.length];
        Arrays.setAll(components, column -> RecordHandles.component(record, column));
        for (int column : cutColumns) {
            Object time = components[column];
            components[column] = time == null ? null : codecs[column].convert(time);
        }
        try {
            return type.cast(constructor.invoke(components));
        } catch (Throwable e) {
            throw RecordHandles.unchecked(e);
        }
    }
}
