package io.colql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's size, memory and counters at one moment. Counters run from the table's creation. */
public interface TableDiagnostics {
    /** Returns the table's name. */
    String name();

    /** Returns the number of rows. */
    long rowCount();

    /** Returns the number of deleted rows that the next compaction will remove. */
    long deletedRows();

    /** Returns how often the rows were renumbered, by compaction or a reload. */
    long epoch();

    /** Returns the heap that the columns take. */
    long dataBytes();

    /** Returns the heap that the indexes take, with the old pages that they pin. */
    long indexBytes();

    /** Returns the columns, in order. */
    List<ColumnDiagnostics> columns();

    /** Returns the indexes, in order of creation. */
    List<IndexDiagnostics> indexes();

    /** Returns the index with a name such as {@code sorted:amount}. */
    default Optional<IndexDiagnostics> index(String name) {
        return indexes().stream().filter(index -> index.name().equals(name)).findFirst();
    }

    /** Returns the policy that the scheduler follows. */
    IndexingPolicy policy();

    /** Returns how many terminal operations had each scan type. */
    Map<ScanType, Long> scans();

    /** Returns how many terminal operations fell back for each reason, {@code NONE} aside. */
    Map<FallbackReason, Long> fallbacks();

    /** Returns how often the scheduler made each decision, {@code NONE} aside. */
    Map<SchedulerDecision, Long> decisions();

    /** Returns the sources and costs of a materialized view, or null if the table is not one. */
    default @Nullable ViewDiagnostics view() {
        return null;
    }
}
