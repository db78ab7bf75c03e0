package io.colql.internal.track;

import io.colql.ColumnType;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects values for the parts of a key, and makes the criterion that finds at least the rows with those keys. */
public final class KeyValues {
    private final List<Operand> parts;
    private final List<Set<@Nullable Object>> values = new ArrayList<>();

    public KeyValues(List<Operand> parts) {
        this.parts = parts;
        parts.forEach(part -> values.add(new HashSet<>()));
    }

    /** Adds the keys of some groups, among whose values null is one. */
    public void addGroups(Evaluator groups, int[] rows) {
        add(groups, parts, rows);
    }

    /** Adds the keys that rows at the other end of a link have. */
    void addLinked(Evaluator there, List<Operand> otherParts, int[] rows) {
        add(there, otherParts, rows);
        values.forEach(part -> part.remove(null));
    }

    private void add(Evaluator evaluator, List<Operand> sources, int[] rows) {
        for (int part = 0; part < parts.size(); part++) {
            Operand source = sources.get(part);
            CellSource cells = evaluator.cellsOf(source);
            ColumnType type = parts.get(part).type();
            for (int row : rows) {
                cells.check(row);
                Object value = source.codec().read(cells, row);
                // An enum, a dictionary and text are linked by their names.
                value = value instanceof Enum<?> constant ? constant.name() : value;
                if (value == null || type.values().isEmpty() || type.values().contains(value)) {
                    values.get(part).add(value);
                }
            }
        }
    }

    /** Returns the criterion that each part has one of its values. It says nothing of a collection's elements. */
    public Criterion criterion() {
        List<Criterion> all = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            if (!(parts.get(part) instanceof Element)) {
                all.add(Binder.among(parts.get(part), values.get(part)));
            }
        }
        return Combination.of(true, all);
    }
}
