package io.colql.internal.postgres;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A database's table, as an {@link Inspection} found it.
 *
 * @param name qualified and quoted, for SQL
 * @param columns those that the followed table takes
 * @param sources for each column of the followed table, its place in {@code columns}, or -1
 * @param key the names of the followed table's key columns, as the database has them
 * @param uniqueIndex the oid of an index that keeps that key unique after every single change
 * @param rivals the publications that cannot be in one stream with it, since they would bring its changes in another
 *     form: under the name of a table that it is a partition of, or with other columns
 */
record SourceTable(
        int oid,
        String name,
        boolean isPartitioned,
        List<Column> columns,
        List<Integer> sources,
        List<String> key,
        int uniqueIndex,
        Set<String> rivals) {

    /**
     * @param number stays the same when the column is renamed
     * @param baseType the type beneath any domains, which is what a query's result tells the driver
     * @param generated empty, or {@code s} for a stored and {@code v} for a virtual generated column
     */
    record Column(
            int number,
            String name,
            int type,
            int modifier,
            int baseType,
            int baseModifier,
            String generated,
            boolean isNotNull,
            Labels labels) {}

    /** Whether a column's values are an enum's labels. */
    enum Labels {
        NONE,
        ONE,
        ARRAY
    }

    /** Tables that inherit from it are left out, since their changes come under their own names. */
    String from() {
        return " from " + (isPartitioned ? "" : "only ") + name;
    }

    String select() {
        return columns.stream()
                .map(column -> Sql.identifier(column.name()))
                .collect(Collectors.joining(", ", "select ", from()));
    }
}
