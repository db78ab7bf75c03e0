package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * An {@code and} or an {@code or} of filters.
 *
 * @param all whether it is an {@code and}
 */
public record Junction(boolean all, List<Filter> parts) implements Filter {
    static final Filter ALWAYS = new Junction(true, List.of());

    /** Combines filters, opening junctions of the same kind, joining each column's comparisons, cheapest first. */
    static Filter of(boolean all, List<Filter> filters, Store store) {
        List<Filter> parts = new ArrayList<>();
        Map<Integer, List<CellFilter>> byColumn = new LinkedHashMap<>();
        for (Filter filter : filters) {
            for (Filter part : filter instanceof Junction inner && inner.all == all ? inner.parts : List.of(filter)) {
                if (part instanceof CellFilter cells) {
                    byColumn.computeIfAbsent(cells.column(), column -> new ArrayList<>())
                            .add(cells);
                } else {
                    parts.add(part);
                }
            }
        }
        for (List<CellFilter> onColumn : byColumn.values()) {
            parts.add(onColumn.size() == 1 ? onColumn.get(0) : CellFilter.join(all, onColumn));
        }
        parts.sort(Comparator.comparingLong(part -> part.cost(store)));
        return parts.size() == 1 ? parts.get(0) : new Junction(all, parts);
    }

    @Override
    public boolean mayMatch(Store store, int page) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).mayMatch(store, page) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public void narrow(Store store, int page, long[] mask) {
        if (all) {
            for (int i = 0; i < parts.size() && !Masks.isEmpty(mask); i++) {
                parts.get(i).narrow(store, page, mask);
            }
            return;
        }
        // Each part tests only the rows that no earlier part matched.
        long[] unmatched = mask.clone();
        long[] matched = Masks.forPage();
        for (int i = 0; i < parts.size() && !Masks.isEmpty(unmatched); i++) {
            System.arraycopy(unmatched, 0, matched, 0, matched.length);
            parts.get(i).narrow(store, page, matched);
            Masks.andNot(unmatched, matched);
        }
        Masks.andNot(mask, unmatched);
    }

    @Override
    public boolean test(Store store, int row) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).test(store, row) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public long cost(Store store) {
        long cost = 0;
        for (Filter part : parts) {
            cost += part.cost(store);
        }
        return cost;
    }

    @Override
    public void addColumns(BitSet columns) {
        parts.forEach(part -> part.addColumns(columns));
    }

    @Override
    public String describe(Shape<?> shape) {
        StringJoiner text = new StringJoiner(all ? " and " : " or ", "(", ")").setEmptyValue(all ? "always" : "never");
        parts.forEach(part -> text.add(part.describe(shape)));
        return text.toString();
    }

    @Override
    public List<Filter> conjuncts() {
        return all ? parts : List.of(this);
    }
}
