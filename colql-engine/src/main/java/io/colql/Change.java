package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.live.RowChanges;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row. In a watched query, entering its result counts as an insert, and leaving it as a delete. A
 * row is built each time that it is asked for.
 *
 * @param <T> the rows
 */
public final class Change<T> {
    private final RowChanges<T> changes;
    private final int position;

    Change(RowChanges<T> changes, int position) {
        this.changes = changes;
        this.position = position;
    }

    /** Returns the row as it was, or null for an insert. */
    public @Nullable T before() {
        return changes.before(position);
    }

    /** Returns the row as it is now, or null for a delete. */
    public @Nullable T after() {
        return changes.after(position);
    }

    @Override
    public String toString() {
        return before() + " -> " + after();
    }

    @JsonValue
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private Json json() {
        return new Json(before(), after());
    }

    record Json(@Nullable Object before, @Nullable Object after) {}
}
