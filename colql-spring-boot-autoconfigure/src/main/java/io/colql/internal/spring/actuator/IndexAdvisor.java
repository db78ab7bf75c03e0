package io.colql.internal.spring.actuator;

import io.colql.ColumnDiagnostics;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.TableDiagnostics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Names the columns that are often scanned for want of an index. */
final class IndexAdvisor {
    /** A smaller table is scanned in microseconds. */
    private static final long MIN_ROWS = 10_000;

    private static final long MIN_SCANS = 20;

    private IndexAdvisor() {}

    /** Returns at most one index a column, the most wanted first. */
    static List<Descriptors.Advice> advise(TableDiagnostics table) {
        if (table.rowCount() < MIN_ROWS) {
            return List.of();
        }
        List<Descriptors.Advice> advice = new ArrayList<>();
        for (ColumnDiagnostics column : table.columns()) {
            // The counts outlive the need, so an index that has been added since must silence them.
            List<IndexKind> present = table.indexes().stream()
                    .filter(index -> index.column().equals(column.name()))
                    .map(IndexDiagnostics::kind)
                    .toList();
            long ranges = present.contains(IndexKind.SORTED) ? 0 : column.unindexedRangeScans();
            long equalities = present.isEmpty() ? column.unindexedEqualityScans() : 0;
            if (ranges >= MIN_SCANS && column.type().supports(IndexKind.SORTED)) {
                advice.add(advice(column, IndexKind.SORTED, ranges + equalities, "@SortedIndex or sorted-indexes"));
            } else if (equalities >= MIN_SCANS && column.type().supports(IndexKind.EQUALITY)) {
                advice.add(advice(column, IndexKind.EQUALITY, equalities, "@EqualityIndex or equality-indexes"));
            }
        }
        advice.sort(Comparator.comparingLong(Descriptors.Advice::scans).reversed());
        return advice;
    }

    private static Descriptors.Advice advice(ColumnDiagnostics column, IndexKind kind, long scans, String how) {
        String message = scans + " queries scanned the table for a condition on '" + column.name()
                + "'. If it matches few rows, add an index with " + how + ".";
        return new Descriptors.Advice(column.name(), kind, scans, message);
    }
}
