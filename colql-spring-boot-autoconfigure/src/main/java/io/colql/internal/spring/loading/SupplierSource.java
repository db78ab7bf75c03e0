package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.load.TooFewRowsException;
import java.util.Iterator;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application's bean that supplies an {@code Iterable} or a {@code Stream} of rows. */
record SupplierSource(Supplier<?> supplier, ToLongFunction<LongSupplier> reader) implements TableSource {
    private static final int PROGRESS_ROWS = 1024;

    @Override
    public String kind() {
        return "bean";
    }

    @Override
    public @Nullable Schema inferSchema() {
        return null;
    }

    @Override
    public long replaceRowsOf(ColTable<?> table, long minRows, LongConsumer progress) {
        return reader.applyAsLong(() -> load(table, minRows, progress));
    }

    private long load(ColTable<?> table, long minRows, LongConsumer progress) {
        Object rows = supplier.get();
        if (rows instanceof Stream<?> stream) {
            try (stream) {
                return replace(table, stream.iterator(), minRows, progress);
            }
        }
        if (rows instanceof Iterable<?> iterable) {
            return replace(table, iterable.iterator(), minRows, progress);
        }
        throw refusal(ErrorCode.INVALID_SOURCE, table, "an Iterable or a Stream", typeOf(rows));
    }

    /** The checks throw from inside the iteration, so that the table keeps its rows. */
    private static <T> long replace(ColTable<T> table, Iterator<?> rows, long minRows, LongConsumer progress) {
        return table.replaceAll(() -> new Iterator<T>() {
            private long count;

            @Override
            public boolean hasNext() {
                if (rows.hasNext()) {
                    return true;
                }
                progress.accept(count);
                TooFewRowsException.check(table.name(), "the bean", count, minRows);
                return false;
            }

            @Override
            public T next() {
                T row = asRow(table, rows.next());
                if (++count % PROGRESS_ROWS == 0) {
                    progress.accept(count);
                }
                return row;
            }
        });
    }

    @SuppressWarnings("unchecked") // The table refuses a key that is not a column's name.
    private static <T> T asRow(ColTable<T> table, @Nullable Object item) {
        Class<T> type = table.rowType();
        Object row = type == Row.class && item instanceof Map<?, ?> map ? Row.of((Map<String, ?>) map) : item;
        if (row == null || !type.isInstance(row)) {
            throw refusal(ErrorCode.TYPE_MISMATCH, table, "rows of " + type.getName(), typeOf(item));
        }
        return type.cast(row);
    }

    private static String typeOf(@Nullable Object value) {
        return value == null ? "null" : value.getClass().getName();
    }

    private static ColqlException refusal(ErrorCode code, ColTable<?> table, String expected, String got) {
        return new ColqlException(
                code, table.name(), null, "expected " + expected + " from the bean, got " + got, null);
    }
}
