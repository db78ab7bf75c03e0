package io.colql;

import org.jspecify.annotations.Nullable;

/**
 * How a query reads another table for one relation, or for its conditions on one look-up. It holds no value.
 *
 * @param relation the relation without its values
 * @param table the other table
 * @param index the index on the key that is read: the other table's for {@code PROBE}, and this one's for {@code REVERSE}
 * @param missingIndex the key's columns, if they have no index: this table's for {@code REVERSE}, and otherwise the other's
 */
public record RelationPlan(
        String relation,
        String table,
        Direction direction,
        @Nullable String index,
        @Nullable String missingIndex) {
    /** Which table the work starts from. */
    public enum Direction {
        /** The keys of the rows at hand are searched for in the other table's index. */
        PROBE,
        /** The other table is read once, for all keys. */
        WHOLE,
        /** The keys that meet a condition are found in the other table first, and then searched for in this one. */
        REVERSE
    }

    @Override
    public String toString() {
        return relation + ": " + direction + (index == null ? "" : " through " + index)
                + (missingIndex == null ? "" : ", no index on " + missingIndex);
    }
}
