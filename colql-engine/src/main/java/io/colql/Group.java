package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.execute.GroupValues;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.util.Arguments;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One group of rows: the values that they share, and the aggregates computed over them.
 *
 * @param <T> the rows that were grouped
 */
public final class Group<T> {
    private final GroupValues values;

    Group(GroupValues values) {
        this.values = values;
    }

    /** Returns the values of the columns grouped by. */
    public Row key() {
        return values.key();
    }

    /** Returns the number of rows, which needs no aggregate. */
    public long count() {
        return values.count();
    }

    /** Returns the value of a column grouped by, which may be null. */
    @SuppressWarnings("unchecked")
    public <V> @Nullable V get(ColumnRef<? super T, V> column) {
        return (V) values.value(ColumnRef.termOf(column));
    }

    /** Returns the value of a column grouped by, or of an aggregate that {@code as} named. It may be null. */
    public @Nullable Object get(String column) {
        return values.value(ColumnName.of(column));
    }

    /**
     * Returns an aggregate's result.
     *
     * @throws ColqlException {@code INVALID_QUERY} if the query did not ask for it
     */
    @SuppressWarnings("unchecked")
    public <R> R get(Aggregate<? super T, R> aggregate) {
        return (R) values.result(Arguments.present(aggregate, "aggregate").term);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group<?> that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    @JsonValue
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private Map<String, Object> json() {
        return values.asJson();
    }
}
