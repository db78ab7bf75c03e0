package io.colql.internal.row;

import io.colql.internal.util.Arguments;
import org.jspecify.annotations.Nullable;

/**
 * A column as a caller named it.
 *
 * @param owner the record whose accessor named it, or null if a string did
 */
public record ColumnName(String name, @Nullable Class<?> owner) {
    public static ColumnName of(String name) {
        return new ColumnName(Arguments.present(name, "column name"), null);
    }

    /** Names are equal whoever gave them, so that an aggregate asked for by type can be read back by name. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnName that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
