package io.colql.internal.spring.config;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** Names inside property keys. Boot drops spaces and accents from a map's keys, which a column's name must keep. */
final class KeyNames {
    private static final Pattern NOISE = Pattern.compile("[^\\p{L}\\p{N}]");
    private static final Pattern IGNORED_BY_BOOT = Pattern.compile("[^a-z0-9]");
    private static final Pattern COLUMN_KEY = Pattern.compile(
            "colql\\.tables(?<table>\\.[^.\\[]+|\\.?\\[[^\\]]+])\\.(?<map>columns|source\\.column[-_]?types)"
                    + "(?:\\.?\\[(?<bracketed>.+)]|\\.(?<plain>.+))",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern TABLE_KEY = Pattern.compile("colql\\.tables\\.(?<table>[^.\\[]+)[.\\[].*");

    private static final Pattern BRACKETED_TABLE_KEY = Pattern.compile("colql\\.tables\\.?\\[(?<table>[^\\]]+)].*");

    private KeyNames() {}

    /** Returns a name without case or punctuation. */
    static String relaxed(String name) {
        return NOISE.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Returns the names of the entries that are written in brackets. */
    static Set<String> bracketedTables(ConfigurableEnvironment environment) {
        return environment.getPropertySources().stream()
                .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                        ? Arrays.stream(listed.getPropertyNames())
                        : Stream.empty())
                .map(BRACKETED_TABLE_KEY::matcher)
                .filter(Matcher::matches)
                .map(key -> key.group("table"))
                .collect(Collectors.toSet());
    }

    /** Refuses the entries that Boot would bind to another table than their key names, or merge into one. */
    static void checkTableNames(ConfigurableEnvironment environment) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                Map<String, String> spellings = new HashMap<>();
                Arrays.stream(listed.getPropertyNames())
                        .map(TABLE_KEY::matcher)
                        .filter(Matcher::matches)
                        .forEach(key -> checkTableName(key.group("table"), spellings));
            }
        }
    }

    private static void checkTableName(String name, Map<String, String> spellings) {
        if (!relaxed(name).equals(asBootSees(name))) {
            throw new TableSetupException(
                    "Spring Boot drops letters from the key colql.tables." + name + ".",
                    "Put the name in brackets: colql.tables[" + name + "], or \"[" + name + "]\" in YAML.");
        }
        String earlier = spellings.computeIfAbsent(relaxed(name), unused -> name);
        if (!earlier.equals(name)) {
            throw new TableSetupException(
                    "Spring Boot takes colql.tables." + earlier + " and colql.tables." + name + " for one entry.",
                    "Spell them alike if they are one table, or else rename one.");
        }
    }

    /** Returns a table's map of columns, as Boot bound it, under the names and in the order that were written. */
    static Map<String, String> asWritten(
            ConfigurableEnvironment environment, String table, String map, Map<String, String> bound) {
        Map<String, String> columns = written(environment, table, map);
        // Only the bound values take account of environment variables, whose keys have lost their spelling.
        bound.forEach((key, type) -> {
            List<String> spellings = columns.keySet().stream()
                    .filter(name -> asBootSees(name).equals(asBootSees(key)))
                    .toList();
            if (spellings.size() <= 1) {
                columns.put(spellings.isEmpty() ? key : spellings.get(0), type);
            }
        });
        return columns;
    }

    private static Map<String, String> written(ConfigurableEnvironment environment, String table, String map) {
        Map<String, String> columns = new LinkedHashMap<>();
        boolean inBrackets = bracketedTables(environment).contains(table);
        List<PropertySource<?>> sources =
                environment.getPropertySources().stream().toList();
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof EnumerablePropertySource<?> source)) {
                continue;
            }
            for (String key : source.getPropertyNames()) {
                Matcher parts = COLUMN_KEY.matcher(key);
                if (parts.matches()
                        && isKeyOf(table, inBrackets, key, parts.group("table"))
                        && relaxed(parts.group("map")).equals(relaxed(map))) {
                    String name = parts.group("plain") != null ? parts.group("plain") : parts.group("bracketed");
                    columns.put(name, environment.resolvePlaceholders(String.valueOf(source.getProperty(key))));
                }
            }
        }
        return columns;
    }

    private static boolean isKeyOf(String table, boolean inBrackets, String key, String written) {
        Matcher bracketed = BRACKETED_TABLE_KEY.matcher(key);
        if (bracketed.matches()) {
            return bracketed.group("table").equals(table);
        }
        return inBrackets ? written.equals("." + table) : relaxed(written).equals(relaxed(table));
    }

    private static String asBootSees(String name) {
        return IGNORED_BY_BOOT.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}
