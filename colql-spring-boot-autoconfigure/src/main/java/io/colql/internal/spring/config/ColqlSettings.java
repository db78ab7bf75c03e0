package io.colql.internal.spring.config;

import io.colql.IndexingPolicy;
import io.colql.Row;
import io.colql.spring.Follows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Matches tables with their {@code colql.tables} entries, as loosely as Boot matches keys. Boot keeps names in brackets
 * apart, so {@code [a.b]} and {@code [a/b]} are two entries.
 */
public final class ColqlSettings {
    private final ColqlProperties properties;
    private final ConfigurableEnvironment environment;
    private final List<String> entryNames;

    public ColqlSettings(ColqlProperties properties, ConfigurableEnvironment environment) {
        this.properties = properties;
        this.environment = environment;
        KeyNames.checkTableNames(environment);
        // An environment variable spells order_lines as orderlines, and Boot then binds the one entry under both
        // names. The last comes from the source of lowest priority, which is the file that spells it out.
        Set<String> bracketed = KeyNames.bracketedTables(environment);
        Map<String, String> names = new LinkedHashMap<>();
        for (String name : properties.tables().keySet()) {
            names.put(bracketed.contains(name) ? "[" + name + "]" : KeyNames.relaxed(name), name);
        }
        this.entryNames = List.copyOf(names.values());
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
        return entryNames.stream().map(this::forTable).toList();
    }

    public TableSettings forTable(String table) {
        return forTable(table, Row.class);
    }

    /** Returns the settings of a table whose rows have this class, which may name its source. */
    public TableSettings forTable(String table, Class<?> rowType) {
        Follows follows = rowType.getAnnotation(Follows.class);
        String entry = entryOf(table);
        TableProperties own = properties.tables().getOrDefault(entry, TableProperties.NONE);
        return new TableSettings(table, entry, own, follows == null ? null : follows.value(), properties, environment);
    }

    /** Returns whether an entry holds the settings of the table with this name. */
    public boolean applies(TableSettings entry, String table) {
        return entryOf(table).equals(entryOf(entry.name()));
    }

    /** The entry with the very name wins. A name that is equally like several entries' has none. */
    private String entryOf(String table) {
        List<String> alike = entryNames.stream()
                .filter(entry -> KeyNames.relaxed(entry).equals(KeyNames.relaxed(table)))
                .toList();
        return alike.size() == 1 ? alike.get(0) : table;
    }
}
