package io.colql.internal.row;

import io.colql.internal.util.Arguments;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entries of a {@link io.colql.Row}. The rows of one result share their names. Immutable. */
public final class RowValues extends AbstractMap<String, @Nullable Object> {
    private final Names names;
    private final @Nullable Object[] values;

    /** Column names and their positions. */
    record Names(List<String> list, Map<String, Integer> positions) {
        static Names of(Collection<String> names) {
            Map<String, Integer> positions = new HashMap<>();
            names.forEach(name -> positions.put(name, positions.size()));
            return new Names(List.copyOf(names), positions);
        }
    }

    private RowValues(Names names, @Nullable Object[] values) {
        this.names = names;
        this.values = values;
    }

    /** Returns entries that take over the array. */
    static RowValues adopt(Names names, @Nullable Object[] values) {
        return new RowValues(names, values);
    }

    public static RowValues copyOf(Map<String, ?> entries) {
        if (entries instanceof RowValues immutable) {
            return immutable;
        }
        List<String> names = new ArrayList<>(entries.size());
        List<@Nullable Object> values = new ArrayList<>(entries.size());
        entries.forEach((name, value) -> {
            names.add(Arguments.present(name, "column name"));
            values.add(value);
        });
        return new RowValues(Names.of(names), values.toArray());
    }

    public RowValues with(String name, @Nullable Object value) {
        Integer position = names.positions().get(name);
        if (position == null) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>(this);
            entries.put(name, value);
            return copyOf(entries);
        }
        @Nullable Object[] changed = values.clone();
        changed[position] = value;
        return new RowValues(names, changed);
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        Integer position = names.positions().get(name);
        return position == null ? null : values[position];
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return names.positions().containsKey(name);
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return new AbstractList<Entry<String, @Nullable Object>>() {
                    @Override
                    public Entry<String, @Nullable Object> get(int i) {
                        return new SimpleImmutableEntry<>(names.list().get(i), values[i]);
                    }

                    @Override
                    public int size() {
                        return values.length;
                    }
                }.iterator();
            }

            @Override
            public int size() {
                return values.length;
            }
        };
    }
}
