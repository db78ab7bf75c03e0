package io.colql;

import io.colql.internal.row.ColumnName;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.Change;
import org.jspecify.annotations.Nullable;

/**
 * A column and its new value in an update, from the column's {@code to}.
 *
 * @param <T> the rows that it can change
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
public final class Assignment<T> {
    private final ColumnName column;
    private final @Nullable Object value;

    Assignment(ColumnName column, @Nullable Object value) {
        this.column = column;
        this.value = value;
    }

    static <T> Change<T> change(Assignment<?>[] assignments) {
        return Change.assigning(Arguments.listOf(assignments, "assignments").stream()
                .map(assignment -> new Change.Setting(assignment.column, assignment.value))
                .toList());
    }
}
