package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.ColumnEdit;
import io.colql.internal.write.RowEdit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column and its new value in an update, from the column's {@code to} or {@code map}.
 *
 * @param <T> the rows that it can change
 */
@SuppressWarnings("UnusedTypeParameter") // It types the methods that take one.
public final class Assignment<T> {
    private final ColumnEdit edit;

    private Assignment(ColumnEdit edit) {
        this.edit = edit;
    }

    static <T> Assignment<T> to(Term term, @Nullable Object value) {
        return new Assignment<>(
                value instanceof ColumnRef<?, ?> other
                        ? new ColumnEdit.Computed(term, other.term)
                        : new ColumnEdit.To(term, value));
    }

    @SuppressWarnings("unchecked") // The function is given only the column's own values.
    static <T> Assignment<T> mapping(Term term, Function<?, ?> function) {
        return new Assignment<>(
                new ColumnEdit.Mapping(term, (Function<Object, ?>) Arguments.present(function, "function")));
    }

    static <T> RowEdit<T> edit(Assignment<?>[] assignments) {
        return RowEdit.assigning(Arguments.listOf(assignments, "assignments").stream()
                .map(assignment -> assignment.edit)
                .toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Assignment<?> that && edit.equals(that.edit);
    }

    @Override
    public int hashCode() {
        return edit.hashCode();
    }

    @Override
    @JsonValue
    public String toString() {
        return edit.toString();
    }
}
