package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.ExpireAfter;
import io.colql.IndexKind;
import io.colql.PrimaryKey;
import io.colql.SearchIndex;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the annotations of a record, and of the records embedded in it, declare for its table. An embedded record that
 * is also a table's row says what holds in that table, so its rules are refused here instead of being guessed at.
 */
public final class Annotations {
    private final String table;
    private final Class<?> rowClass;
    private final List<Component> components;

    Annotations(String table, Class<?> rowClass, List<Component> components) {
        this.table = table;
        this.rowClass = rowClass;
        this.components = components;
        Component.all(components).filter(Component::isEmbedded).forEach(this::checkEmbedded);
    }

    private void checkEmbedded(Component embedded) {
        if (embedded.annotation(ColqlType.class) != null) {
            throw invalid(
                    embedded,
                    "is an embedded record, which has no type of its own; put @ColqlType on its components, or add a"
                            + " converter that makes it one column");
        }
        if (!isTableRow(embedded)) {
            return;
        }
        boolean hasRules = Arrays.stream(IndexKind.values())
                        .flatMap(kind -> listedIndexes(embedded.type(), kind))
                        .findAny()
                        .isPresent()
                || !marked(embedded.children(), UniqueIndex.class).isEmpty()
                || !marked(embedded.children(), ExpireAfter.class).isEmpty();
        if (hasRules) {
            throw invalid(
                    embedded,
                    embedded.type().getSimpleName()
                            + " is another table's row, and its @UniqueIndex, @ExpireAfter or list of indexes is meant"
                            + " for that table; refer to it by its key, or embed a record without them");
        }
    }

    /** Returns the components that are the key. */
    public List<String> key() {
        return keyAmong(components).stream().map(Component::path).toList();
    }

    /** Marks in several records may mean one key of them all, or the keys of different things, and so are refused. */
    private List<Component> keyAmong(List<Component> siblings) {
        List<Component> key = siblings.stream()
                .filter(component -> component.annotation(PrimaryKey.class) != null)
                .toList();
        for (Component embedded : siblings) {
            List<Component> inner = keyAmong(embedded.children());
            boolean saysTheSame =
                    key.contains(embedded) && Component.leaves(inner).equals(Component.leaves(embedded.children()));
            if (inner.isEmpty() || saysTheSame) {
                continue;
            }
            if (!key.isEmpty() || isTableRow(embedded)) {
                throw invalid(
                        embedded,
                        "this embedded record has a @PrimaryKey that may or may not be meant for this table; name the"
                                + " key's columns with the builder's key(...) or the table's key property");
            }
            key = inner;
        }
        return key;
    }

    /** Returns the names of the indexes of one kind. */
    public List<String> indexes(IndexKind kind) {
        Class<? extends Annotation> marker = switch (kind) {
            case UNIQUE -> UniqueIndex.class;
            case EQUALITY -> EqualityIndex.class;
            case SORTED -> SortedIndex.class;
            case SEARCH -> SearchIndex.class;
        };
        Stream<String> onComponents = marked(components, marker).stream()
                .map(component -> component.annotation(marker) instanceof SortedIndex sorted
                        ? sortedIndexOn(component.path(), sorted)
                        : component.path());
        return Stream.concat(onComponents, listedIndexes(rowClass, kind)).toList();
    }

    private static String sortedIndexOn(String path, SortedIndex index) {
        return (index.ignoreCase() ? "lower(" + path + ")" : path)
                + (index.collate().isEmpty() ? "" : " collate " + index.collate());
    }

    /** Returns the class of each analyzer that a {@link SearchIndex} names, by its column. */
    public Map<String, Object> analyzers() {
        Map<String, Object> classes = new LinkedHashMap<>();
        Component.all(components).forEach(component -> {
            SearchIndex index = component.annotation(SearchIndex.class);
            if (index != null && index.analyzer() != void.class) {
                classes.put(component.path(), index.analyzer());
            }
        });
        return classes;
    }

    /** Returns the text of each {@link ExpireAfter}, by its column. */
    public Map<String, String> maxAges() {
        Map<String, String> ages = new LinkedHashMap<>();
        Component.all(components).forEach(component -> {
            ExpireAfter age = component.annotation(ExpireAfter.class);
            if (age != null) {
                ages.put(component.path(), age.value());
            }
        });
        return ages;
    }

    private static Stream<String> listedIndexes(Class<?> record, IndexKind kind) {
        ColqlTable lists = record.getAnnotation(ColqlTable.class);
        return lists == null
                ? Stream.empty()
                : Arrays.stream(
                        switch (kind) {
                            case UNIQUE -> lists.uniqueIndexes();
                            case EQUALITY -> lists.equalityIndexes();
                            case SORTED -> lists.sortedIndexes();
                            case SEARCH -> lists.searchIndexes();
                        });
    }

    private static List<Component> marked(List<Component> components, Class<? extends Annotation> marker) {
        return Component.all(components)
                .filter(component -> component.annotation(marker) != null)
                .toList();
    }

    private static boolean isTableRow(Component embedded) {
        return embedded.type().isAnnotationPresent(ColqlTable.class);
    }

    private ColqlException invalid(Component component, String detail) {
        return new ColqlException(ErrorCode.INVALID_SCHEMA, table, component.path(), detail, null);
    }
}
