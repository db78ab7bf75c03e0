package io.colql.spring;

import io.colql.ColTable;
import io.colql.ColumnType;
import java.util.Objects;
import java.util.function.Function;

/**
 * A bean that gives every table a {@linkplain ColTable.Builder#converter converter} for one class. Declare it in a
 * {@code static} method if its configuration class injects a table. A {@link ColTableBuilderCustomizer} can replace it
 * for one table.
 *
 * @param type the class of the components
 * @param columnType the type that they are stored as
 * @param toStored is never given null, and may not return it
 * @param fromStored likewise
 * @param <A> the components' class
 * @param <B> the column type's {@linkplain ColumnType#javaType() class}
 */
public record ColumnConverter<A, B>(
        Class<A> type, ColumnType columnType, Function<A, B> toStored, Function<B, A> fromStored) {
    /** Refuses null. */
    public ColumnConverter {
        Objects.requireNonNull(type, "type");
        Objects.requireNonNull(columnType, "columnType");
        Objects.requireNonNull(toStored, "toStored");
        Objects.requireNonNull(fromStored, "fromStored");
    }
}
