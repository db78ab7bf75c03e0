package io.colql.internal.spring.config;

import static java.util.Objects.requireNonNullElse;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Columns;
import io.colql.IndexingPolicy;
import io.colql.Schema;
import io.colql.internal.load.Converter;
import io.colql.internal.load.NameIndex;
import io.colql.internal.operand.Operand;
import io.colql.internal.table.TableAccess;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Arguments;
import java.io.File;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/** One table's settings: its own entry over the common properties over the defaults. */
public final class TableSettings {
    private static final Duration SLOW_QUERY_THRESHOLD = Duration.ofMillis(100);
    private static final int HISTORY_SIZE = 100;
    private static final SourceProperties DEFAULT_SOURCE = new Binder().bindOrCreate("source", SourceProperties.class);

    private final String name;
    private final String entry;
    private final TableProperties own;
    private final @Nullable String follows;
    private final ColqlProperties common;
    private final ConfigurableEnvironment environment;

    TableSettings(
            String name,
            String entry,
            TableProperties own,
            @Nullable String follows,
            ColqlProperties common,
            ConfigurableEnvironment environment) {
        this.name = name;
        this.entry = entry;
        this.own = own;
        this.follows = follows;
        this.common = common;
        this.environment = environment;
    }

    /** Returns the table's name. */
    public String name() {
        return name;
    }

    /** Returns the prefix of the table's keys, for messages. */
    public String prefix() {
        return ColqlProperties.PREFIX + ".tables." + entry;
    }

    public @Nullable SourceProperties source() {
        return own.source() == null && follows != null ? DEFAULT_SOURCE : own.source();
    }

    /** Returns the PostgreSQL table that it follows, if any. A property that names a source wins over the record. */
    public @Nullable String postgresTable() {
        SourceProperties source = own.source();
        return source != null && source.namesSource() ? source.postgresTable() : follows;
    }

    public SourceProperties.Startup startup() {
        SourceProperties source = own.source();
        return requireNonNullElse(source == null ? null : source.startup(), common.startup());
    }

    /** Returns its snapshot file, if it has one. A table's name is escaped, so that its file stays in the directory. */
    public @Nullable String snapshotPath() {
        TableProperties.Snapshot snapshot = own.snapshot();
        if (snapshot != null && snapshot.path() != null) {
            return snapshot.path();
        }
        String directory = common.snapshot().directory();
        return directory == null
                ? null
                : directory + File.separator + URLEncoder.encode(name, StandardCharsets.UTF_8) + ".colql";
    }

    public Duration snapshotInterval() {
        TableProperties.Snapshot snapshot = own.snapshot();
        return requireNonNullElse(
                snapshot == null ? null : snapshot.interval(), common.snapshot().interval());
    }

    /** Refuses settings for a source or a snapshot that nothing names. */
    public void checkComplete() {
        SourceProperties source = own.source();
        if (source != null && !source.namesSource() && follows == null) {
            throw mistake(
                    "has settings for a source, but " + SourceProperties.ONE_KIND + ".",
                    "Set one under %s, or give its record @Follows.",
                    "source",
                    null);
        }
        if (own.snapshot() != null && snapshotPath() == null) {
            throw mistake(
                    "has settings for a snapshot, but a snapshot needs a path.",
                    "Set %s, or colql.snapshot.directory.",
                    "snapshot.path",
                    null);
        }
    }

    public Duration slowQueryThreshold() {
        return requireNonNullElse(
                own.diagnostics().slowQueryThreshold(),
                requireNonNullElse(common.diagnostics().slowQueryThreshold(), SLOW_QUERY_THRESHOLD));
    }

    public int historySize() {
        return requireNonNullElse(
                own.diagnostics().historySize(),
                requireNonNullElse(common.diagnostics().historySize(), HISTORY_SIZE));
    }

    /** Returns the declared columns, if there are any. */
    public @Nullable Schema declaredSchema() {
        Map<String, ColumnType> columns = types("columns", own.columns());
        if (columns.isEmpty()) {
            return null;
        }
        Schema.Builder schema = Schema.builder();
        columns.forEach(schema::column);
        return schema.build();
    }

    /** Returns the types that override the source's inferred ones. */
    public Map<String, ColumnType> sourceColumnTypes() {
        SourceProperties source = own.source();
        return source == null ? Map.of() : types("source.column-types", source.columnTypes());
    }

    /** Sets the policy, the scan threads, the key, the indexes and the retention. */
    public void applyTo(ColTable.Builder<?> builder) {
        IndexingPolicy policy = IndexingPolicy.defaults();
        SourceProperties source = own.source();
        if (postgresTable() != null || (source != null && (source.topic() != null || source.changes() != null))) {
            policy = policy.withMode(IndexingPolicy.Mode.BACKGROUND);
        }
        builder.indexing(own.indexing().applyTo(common.indexing().applyTo(policy)));
        Integer scanThreads = own.scanThreads() != null ? own.scanThreads() : common.scanThreads();
        if (scanThreads != null) {
            builder.scanThreads(scanThreads);
        }
        if (!own.key().isEmpty()) {
            apply("key", "cannot have that key", () -> builder.key(own.key().toArray(String[]::new)));
        }
        addIndexes("unique-indexes", own.uniqueIndexes(), builder::uniqueIndex);
        addIndexes("equality-indexes", own.equalityIndexes(), builder::equalityIndex);
        addIndexes("sorted-indexes", own.sortedIndexes(), builder::sortedIndex);
        addIndexes("search-indexes", own.searchIndexes(), builder::searchIndex);
        KeyNames.asWritten(environment, entry, "analyzers", own.analyzers())
                .forEach((name, type) -> addAnalyzer(builder, name, type));
        Duration age = own.expireAfter();
        String column = own.expireColumn();
        if (age != null && column != null) {
            apply("expire-after or expire-column", "cannot let rows expire", () -> builder.expireAfter(column, age));
        }
        Long maxRows = own.maxRows();
        if (maxRows != null) {
            apply("max-rows", "cannot limit its rows", () -> builder.maxRows(maxRows));
        }
    }

    /** Builds the table. Only now are the columns of embedded records known, and the settings that name them checked. */
    public <T> ColTable<T> build(ColTable.Builder<T> builder) {
        try {
            own.keepOnly().forEach((column, values) -> keepOnly(builder, column, values));
            return builder.build();
        } catch (ColqlException e) {
            throw new TableSetupException(
                    "Table '" + name + "' cannot be built. " + e.getMessage(),
                    "Correct its record, or its key, indexes or retention under " + prefix() + ".",
                    e);
        }
    }

    /** The column is found, and its values are read, as those of a source are. */
    private void keepOnly(ColTable.Builder<?> builder, String written, List<String> values) {
        Schema schema = TableAccess.schemaOf(builder);
        SourceProperties source = own.source();
        apply("keep-only." + written, "cannot keep only those rows", () -> {
            List<Integer> found = new NameIndex(schema.names()).find(written);
            Arguments.check(found.size() == 1, "expected one of the columns " + schema.names() + ", got " + written);
            Arguments.check(!values.isEmpty(), "expected at least one value");
            String column = schema.names().get(found.get(0));
            ColumnType type = schema.type(column);
            Converter converter = Converter.strict(type, source == null ? null : source.zone());
            Codec codec = Operand.codecOf(type, name, column);
            builder.keepOnly(Columns.col(column)
                    .in(values.stream()
                            .map(converter::convert)
                            .map(codec::convert)
                            .toList()));
        });
    }

    /** Returns the failure for a mistake under one of this table's keys, which the action names with {@code %s}. */
    public TableSetupException mistake(String problem, String action, String key, @Nullable Throwable cause) {
        return new TableSetupException(
                "Table '" + name + "' " + problem, action.replace("%s", prefix() + "." + key), cause);
    }

    private void apply(String key, String problem, Runnable setting) {
        try {
            setting.run();
        } catch (ColqlException e) {
            String place = e.column() == null ? "" : "column '" + e.column() + "': ";
            throw mistake(problem + ": " + place + e.detail() + ".", "Correct %s.", key, e);
        }
    }

    private void addAnalyzer(ColTable.Builder<?> builder, String column, String className) {
        String key = "analyzers." + column;
        try {
            Class<?> type = ClassUtils.forName(className, null);
            apply(key, "cannot have that analyzer", () -> builder.analyzer(column, type));
        } catch (ClassNotFoundException | LinkageError e) {
            throw mistake(
                    "names the analyzer " + className + ", which cannot be loaded.",
                    "Correct %s, or add the library that has the class.",
                    key,
                    e);
        }
    }

    private void addIndexes(String key, List<String> columns, Consumer<String> add) {
        for (String column : columns) {
            try {
                add.accept(column);
            } catch (ColqlException e) {
                throw mistake(
                        "cannot have an index on '" + column + "': " + e.detail() + ".",
                        "Correct or remove '" + column + "' in %s.",
                        key,
                        e);
            }
        }
    }

    private Map<String, ColumnType> types(String key, Map<String, String> bound) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        KeyNames.asWritten(environment, entry, key, bound).forEach((column, type) -> {
            try {
                types.put(column, ColumnType.parse(type));
            } catch (ColqlException e) {
                throw mistake(
                        "has an unusable type for column '" + column + "': " + e.detail() + ".",
                        "Correct %s.",
                        key + "." + column,
                        e);
            }
        });
        return types;
    }
}
