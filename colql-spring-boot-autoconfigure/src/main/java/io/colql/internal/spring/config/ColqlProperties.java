package io.colql.internal.spring.config;

import io.colql.IndexingPolicy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code colql}. A misspelt key stops start-up.
 *
 * @param enabled Whether to make table beans, their executors and the endpoint.
 * @param scanThreads Threads that one large scan may use. By default the number of cores, up to 8.
 * @param startup Whether start-up waits for the first load of each table. A source's own value wins.
 * @param tables Tables by name. An entry holds the settings of a record's or a bean's table, or else declares a table
 *     of its own by its columns or source.
 */
@ConfigurationProperties(prefix = ColqlProperties.PREFIX, ignoreUnknownFields = false)
public record ColqlProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue Indexing indexing,
        @Nullable Integer scanThreads,
        @DefaultValue Diagnostics diagnostics,
        @DefaultValue Executor executor,
        @DefaultValue Loading loading,
        @DefaultValue("blocking") SourceProperties.Startup startup,
        @DefaultValue Snapshots snapshot,
        @DefaultValue Endpoint endpoint,
        @DefaultValue Map<String, TableProperties> tables) {

    public static final String PREFIX = "colql";

    public ColqlProperties {
        Require.atLeast(1, scanThreads, "scan-threads");
    }

    /**
     * When and where indexes are rebuilt. A table's own values win over the common ones.
     *
     * @param mode Who rebuilds a dirty index: the executor, the query that finds it, or whichever suits its size.
     * @param backgroundThresholdRows Size of a table above which mode auto rebuilds sorted indexes on the executor.
     * @param memoryBudget Most memory that one table's scheduled rebuilds may hold. By default a quarter of the heap.
     */
    public record Indexing(
            IndexingPolicy.@Nullable Mode mode,
            @Nullable Long backgroundThresholdRows,
            @Nullable DataSize memoryBudget) {

        public Indexing {
            Require.atLeast(0, backgroundThresholdRows, "background-threshold-rows");
            Require.that(memoryBudget == null || !memoryBudget.isNegative(), "memory-budget cannot be negative");
        }

        IndexingPolicy applyTo(IndexingPolicy base) {
            IndexingPolicy policy = mode == null ? base : base.withMode(mode);
            if (backgroundThresholdRows != null) {
                policy = policy.withBackgroundThresholdRows(backgroundThresholdRows);
            }
            return memoryBudget == null ? policy : policy.withMemoryBudgetBytes(memoryBudget.toBytes());
        }
    }

    /**
     * What is kept for the endpoint. A table's own values win over the common ones.
     *
     * @param slowQueryThreshold Duration from which a query is logged and listed as slow.
     * @param historySize Number of index events, and of slow queries, that each table keeps.
     */
    public record Diagnostics(
            @Nullable Duration slowQueryThreshold, @Nullable Integer historySize) {
        public Diagnostics {
            Require.notNegative(slowQueryThreshold, "slow-query-threshold");
            Require.atLeast(0, historySize, "history-size");
        }
    }

    /**
     * The pool for background rebuilds.
     *
     * @param poolSize Threads of colqlTaskExecutor. By default one less than the cores, from 1 to 4.
     * @param queueCapacity Tasks that may wait for colqlTaskExecutor. Beyond it a rebuild is put off.
     */
    public record Executor(
            @Nullable Integer poolSize, @DefaultValue("256") int queueCapacity) {
        public Executor {
            Require.atLeast(1, poolSize, "pool-size");
            Require.atLeast(1, queueCapacity, "queue-capacity");
        }

        public int threads() {
            int spareCores = Runtime.getRuntime().availableProcessors() - 1;
            return poolSize != null ? poolSize : Math.max(1, Math.min(spareCores, 4));
        }
    }

    /**
     * Sources and snapshots as a whole.
     *
     * @param enabled Whether sources are loaded, and snapshots read and written. Turn it off in tests.
     */
    public record Loading(@DefaultValue("true") boolean enabled) {}

    /**
     * The snapshot files of all tables. A table's own values win.
     *
     * @param directory Folder in which each table keeps a snapshot file of its name.
     * @param interval Pause between writes while the application runs. 0 writes only at shutdown.
     */
    public record Snapshots(
            @Nullable String directory,

            @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS)
            Duration interval) {
        public Snapshots {
            directory = StringUtils.hasText(directory) ? directory : null;
            Require.notNegative(interval, "interval");
        }
    }

    /**
     * The actuator endpoint.
     *
     * @param actions Actions that the endpoint's write operation may take. By default none.
     */
    public record Endpoint(@DefaultValue Set<Action> actions) {}

    /** What the endpoint can be asked to do to a table. */
    public enum Action {
        /** Ask the scheduler to rebuild the indexes that are not fresh. */
        REBUILD,
        /** Load the rows from the source again. */
        REFRESH
    }
}
