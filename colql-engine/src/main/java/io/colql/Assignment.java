package io.colql;

import io.colql.internal.row.ColumnName;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.Change;
import io.colql.internal.write.Setting;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column and its new value in an update, from the column's {@code to} or {@code map}.
 *
 * @param <T> the rows that it can change
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
public final class Assignment<T> {
    private final Setting setting;

    private Assignment(Setting setting) {
        this.setting = setting;
    }

    static <T> Assignment<T> to(ColumnName column, @Nullable Object value) {
        return new Assignment<>(new Setting.To(column, value));
    }

    @SuppressWarnings("unchecked") // The function is given only the column's own values.
    static <T> Assignment<T> mapping(ColumnName column, Function<?, ?> function) {
        return new Assignment<>(
                new Setting.Mapping(column, (Function<Object, ?>) Arguments.present(function, "function")));
    }

    static <T> Change<T> change(Assignment<?>[] assignments) {
        return Change.assigning(Arguments.listOf(assignments, "assignments").stream()
                .map(assignment -> assignment.setting)
                .toList());
    }
}
