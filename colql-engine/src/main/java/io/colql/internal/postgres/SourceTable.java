package io.colql.internal.postgres;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A database's table, as the catalog had it when it was loaded.
 *
 * @param name qualified and quoted, for SQL
 * @param columns those that the followed table takes
 * @param sources for each column of the followed table, its place in {@code columns}, or -1
 * @param fingerprint differs once the catalog has changed in a way that the stream may not show
 */
record SourceTable(
        int oid, String name, boolean isPartitioned, List<Column> columns, List<Integer> sources, String fingerprint) {

    /** @param baseType the type beneath any domains, which is what a query's result tells the driver */
    record Column(String name, int type, int modifier, int baseType, int baseModifier, boolean isGenerated) {}

    /** Tables that inherit from it are left out, since their changes come under their own names. */
    String select() {
        return columns.stream()
                .map(column -> Sql.identifier(column.name()))
                .collect(Collectors.joining(", ", "select ", " from " + (isPartitioned ? "" : "only ") + name));
    }
}
