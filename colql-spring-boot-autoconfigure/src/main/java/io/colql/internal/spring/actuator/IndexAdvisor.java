package io.colql.internal.spring.actuator;

import io.colql.ColumnDiagnostics;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.TableDiagnostics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.springframework.util.StringUtils;

/** Names the columns that are often scanned for want of an index. */
final class IndexAdvisor {
    /** A smaller table is scanned in microseconds. */
    private static final long MIN_ROWS = 10_000;

    private static final long MIN_SCANS = 20;

    private IndexAdvisor() {}

    /** Returns at most one index a column, one more that ignores its case and one for search, the most wanted first. */
    static List<Descriptors.Advice> advise(TableDiagnostics table) {
        if (table.rowCount() < MIN_ROWS) {
            return List.of();
        }
        List<Descriptors.Advice> advice = new ArrayList<>();
        for (ColumnDiagnostics column : table.columns()) {
            // The counts outlive the need, so an index that has been added since must silence them.
            String name = column.name();
            List<IndexKind> present = kindsServing(table, name);
            long ranges = present.contains(IndexKind.SORTED) ? 0 : column.unindexedRangeScans();
            long equalities = present.isEmpty() ? column.unindexedEqualityScans() : 0;
            if (ranges >= MIN_SCANS && column.type().supports(IndexKind.SORTED)) {
                advice.add(advice(name, name, IndexKind.SORTED, ranges + equalities));
            } else if (equalities >= MIN_SCANS && column.type().supports(IndexKind.EQUALITY)) {
                advice.add(advice(name, name, IndexKind.EQUALITY, equalities));
            }
            if (column.unindexedSearchScans() >= MIN_SCANS
                    && table.index("search:" + name).isEmpty()) {
                advice.add(advice(name, name, IndexKind.SEARCH, column.unindexedSearchScans()));
            }
            String lower = "lower(" + name + ")";
            if (column.unindexedIgnoreCaseScans() >= MIN_SCANS
                    && kindsServing(table, lower).isEmpty()) {
                advice.add(advice(name, lower, IndexKind.SORTED, column.unindexedIgnoreCaseScans()));
            }
        }
        advice.sort(Comparator.comparingLong(Descriptors.Advice::scans).reversed());
        return advice;
    }

    /** A sorted index over several columns also serves its first alone. */
    private static List<IndexKind> kindsServing(TableDiagnostics table, String part) {
        return table.indexes().stream()
                .filter(index -> index.kind() != IndexKind.SEARCH)
                .filter(index -> index.column().equals(part)
                        || (index.kind() == IndexKind.SORTED && index.column().startsWith(part + "+")))
                .map(IndexDiagnostics::kind)
                .toList();
    }

    private static Descriptors.Advice advice(String column, String index, IndexKind kind, long scans) {
        String word = kind.name().toLowerCase(Locale.ROOT);
        boolean ignoresCase = !index.equals(column);
        // An embedded record may serve several tables, so the index on its component is declared with the table.
        String annotation = column.contains(".")
                ? "@ColqlTable(" + word + "Indexes = \"" + index + "\")"
                : "@" + StringUtils.capitalize(word) + "Index" + (ignoresCase ? "(ignoreCase = true)" : "");
        String message = scans + " queries scanned the table for "
                + (kind == IndexKind.SEARCH ? "words in '" : "a condition on '") + column + "'"
                + (ignoresCase ? " that ignores case" : "")
                + (kind == IndexKind.SEARCH ? ". Add" : ". If it matches few rows, add") + " an index with "
                + annotation + " or " + (ignoresCase ? index + " in " : "") + word + "-indexes.";
        return new Descriptors.Advice(index, kind, scans, message);
    }
}
