package io.colql.internal.spring.config;

import io.colql.IndexingPolicy;
import io.colql.Row;
import io.colql.spring.Follows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.env.ConfigurableEnvironment;

/** Matches tables with their {@code colql.tables} entries, as loosely as Boot matches keys. */
public final class ColqlSettings {
    private final ColqlProperties properties;
    private final ConfigurableEnvironment environment;
    private final Map<String, String> entryNames = new LinkedHashMap<>();

    public ColqlSettings(ColqlProperties properties, ConfigurableEnvironment environment) {
        this.properties = properties;
        this.environment = environment;
        KeyNames.checkTableNames(environment);
        // An environment variable spells order_lines as orderlines, and Boot then binds the one entry under both
        // names. The last comes from the source of lowest priority, which is the file that spells it out.
        properties.tables().keySet().forEach(name -> entryNames.put(KeyNames.relaxed(name), name));
    }

    public boolean loadingEnabled() {
        return properties.loading().enabled();
    }

    /** Returns the policy of a table without settings of its own. */
    public IndexingPolicy defaultPolicy() {
        return properties.indexing().applyTo(IndexingPolicy.defaults());
    }

    /** Returns the settings of each entry, taking its key as the table's name. */
    public List<TableSettings> entries() {
        return entryNames.values().stream().map(this::forTable).toList();
    }

    public TableSettings forTable(String table) {
        return forTable(table, Row.class);
    }

    /** Returns the settings of a table whose rows have this class, which may name its source. */
    public TableSettings forTable(String table, Class<?> rowType) {
        Follows follows = rowType.getAnnotation(Follows.class);
        String entry = entryNames.getOrDefault(KeyNames.relaxed(table), table);
        TableProperties own = properties.tables().getOrDefault(entry, TableProperties.NONE);
        return new TableSettings(table, entry, own, follows == null ? null : follows.value(), properties, environment);
    }
}
