package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.Masks;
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

    /** Combines filters, opening junctions of the same kind, joining each operand's comparisons, cheapest first. */
    static Filter of(boolean all, List<Filter> filters, Evaluator evaluator) {
        List<Filter> parts = new ArrayList<>();
        Map<Operand, List<CellFilter>> byOperand = new LinkedHashMap<>();
        for (Filter filter : filters) {
            for (Filter part : filter instanceof Junction inner && inner.all == all ? inner.parts : List.of(filter)) {
                if (part instanceof CellFilter cells) {
                    byOperand
                            .computeIfAbsent(cells.operand(), operand -> new ArrayList<>())
                            .add(cells);
                } else {
                    parts.add(part);
                }
            }
        }
        for (List<CellFilter> tests : byOperand.values()) {
            parts.add(
                    tests.size() == 1
                            ? tests.get(0)
                            : CellCriterion.join(
                                            all,
                                            tests.stream()
                                                    .map(test -> test.criterion)
                                                    .toList())
                                    .resolve(evaluator));
        }
        int rowLimit = evaluator.store().rowLimit();
        parts.sort(Comparator.comparingLong(part -> part.cost(rowLimit)));
        return parts.size() == 1 ? parts.get(0) : new Junction(all, parts);
    }

    @Override
    public boolean mayMatch(int page) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).mayMatch(page) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public void narrow(int page, long[] mask) {
        if (all) {
            for (int i = 0; i < parts.size() && !Masks.isEmpty(mask); i++) {
                parts.get(i).narrow(page, mask);
            }
            return;
        }
        // Each part tests only the rows that no earlier part matched.
        long[] unmatched = mask.clone();
        long[] matched = Masks.forPage();
        for (int i = 0; i < parts.size() && !Masks.isEmpty(unmatched); i++) {
            System.arraycopy(unmatched, 0, matched, 0, matched.length);
            parts.get(i).narrow(page, matched);
            Masks.andNot(unmatched, matched);
        }
        Masks.andNot(mask, unmatched);
    }

    @Override
    public boolean test(int row) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).test(row) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public long cost(int rowLimit) {
        long cost = 0;
        for (Filter part : parts) {
            cost += part.cost(rowLimit);
        }
        return cost;
    }

    @Override
    public void addColumns(BitSet columns) {
        parts.forEach(part -> part.addColumns(columns));
    }

    @Override
    public String describe() {
        StringJoiner text = new StringJoiner(all ? " and " : " or ", "(", ")").setEmptyValue(all ? "always" : "never");
        parts.forEach(part -> text.add(part.describe()));
        return text.toString();
    }

    @Override
    public List<Filter> conjuncts() {
        return all ? parts : List.of(this);
    }
}
