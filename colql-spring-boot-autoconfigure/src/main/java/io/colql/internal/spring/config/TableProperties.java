package io.colql.internal.spring.config;

import io.colql.internal.spring.config.ColqlProperties.Diagnostics;
import io.colql.internal.spring.config.ColqlProperties.Indexing;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.StringUtils;

/**
 * The properties under {@code colql.tables.<name>}.
 *
 * @param columns Type names by column name, in order, for a table without a record.
 * @param key Columns of the table's key, in place of the record's.
 * @param uniqueIndexes Columns that get a unique index. One over several is written a+b.
 * @param equalityIndexes Columns that get an equality index.
 * @param sortedIndexes Columns that get a sorted index. One that ignores case is written lower(a), and one in a
 *     language's order a collate fr.
 * @param searchIndexes Columns that get an index for word search.
 * @param analyzers Class names of Lucene analyzers by column name, for columns that a search cuts into words in their
 *     own way.
 * @param expireAfter Age at which a row is deleted.
 * @param expireColumn Column of instants that gives a row's age.
 * @param maxRows Most rows to keep. Those that were inserted first are deleted.
 * @param keepOnly Values by column name. Only the rows that have one of them in each of these columns are kept.
 * @param scanThreads Threads that one large scan may use.
 */
public record TableProperties(
        @DefaultValue Map<String, String> columns,
        @DefaultValue List<String> key,
        @DefaultValue List<String> uniqueIndexes,
        @DefaultValue List<String> equalityIndexes,
        @DefaultValue List<String> sortedIndexes,
        @DefaultValue List<String> searchIndexes,
        @DefaultValue Map<String, String> analyzers,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration expireAfter,
        @Nullable String expireColumn,
        @Nullable Long maxRows,
        @DefaultValue Map<String, List<String>> keepOnly,
        @DefaultValue Indexing indexing,
        @Nullable Integer scanThreads,
        @DefaultValue Diagnostics diagnostics,
        @Nullable SourceProperties source,
        @Nullable Snapshot snapshot) {

    static final TableProperties NONE = new TableProperties(
            Map.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            null,
            null,
            null,
            Map.of(),
            new Indexing(null, null, null),
            null,
            new Diagnostics(null, null),
            null,
            null);

    public TableProperties {
        Require.atLeast(1, scanThreads, "scan-threads");
        expireColumn = StringUtils.hasText(expireColumn) ? expireColumn : null;
        Require.that((expireAfter == null) == (expireColumn == null), "expire-after and expire-column go together");
    }

    /**
     * A file that keeps the rows across restarts.
     *
     * @param path File that is restored at start-up and written at shutdown. By default one in colql.snapshot.directory.
     * @param interval Pause between writes while the application runs. 0 writes only at shutdown.
     */
    public record Snapshot(
            @Nullable String path,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration interval) {
        public Snapshot {
            path = StringUtils.hasText(path) ? path : null;
            Require.notNegative(interval, "interval");
        }
    }
}
