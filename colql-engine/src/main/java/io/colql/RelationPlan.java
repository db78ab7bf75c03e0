package io.colql;

import org.jspecify.annotations.Nullable;

/**
 * How a query reads another table, for one relation or for its conditions on one look-up. It contains no value from a
 * row or a condition, so it is safe to log.
 */
public interface RelationPlan {
    /** How the two tables are joined. */
    enum Direction {
        /** Each row's key is searched for in the other table's index. */
        PROBE,
        /** The other table is read once, for all keys. */
        WHOLE,
        /** The other table is filtered first, and the keys that remain are searched for in the query's own table. */
        REVERSE
    }

    /** Returns a description of the relation or look-up. */
    String relation();

    /** Returns the name of the other table. */
    String table();

    /** Returns how the two tables are joined. */
    Direction direction();

    /**
     * Returns the index that the join uses, or null if it uses none. For {@code PROBE} it is an index of the other
     * table, and for {@code REVERSE} one of the query's own table.
     */
    @Nullable
    String index();

    /**
     * Returns the join columns if they lack an index, or else null. For {@code REVERSE} they are columns of the query's
     * own table, and otherwise of the other table.
     */
    @Nullable
    String missingIndex();
}
