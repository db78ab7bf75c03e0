package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An {@code and} or an {@code or} of criteria.
 *
 * @param all whether it is an {@code and}
 */
public record Combination(boolean all, List<Criterion> parts) implements Criterion {
    public static final Criterion ALWAYS = new Combination(true, List.of());

    /** Combines criteria, opening combinations of the same kind. */
    public static Criterion of(boolean all, List<Criterion> criteria) {
        List<Criterion> parts = new ArrayList<>(criteria.size());
        for (Criterion criterion : criteria) {
            if (criterion instanceof Combination inner && inner.all == all) {
                parts.addAll(inner.parts);
            } else {
                parts.add(criterion);
            }
        }
        return parts.size() == 1 ? parts.get(0) : new Combination(all, parts);
    }

    @Override
    public Filter resolve(Evaluator evaluator) {
        if (all && parts.isEmpty()) {
            return Junction.ALWAYS;
        }
        List<Filter> resolved = new ArrayList<>(parts.size());
        Map<Operand, List<TextCriterion>> texts = new LinkedHashMap<>();
        for (Criterion part : parts) {
            if (part instanceof TextCriterion text) {
                texts.computeIfAbsent(text.operand(), operand -> new ArrayList<>())
                        .add(text);
            } else {
                resolved.add(part.resolve(evaluator));
            }
        }
        for (List<TextCriterion> tests : texts.values()) {
            resolved.add(TextCriterion.join(all, tests).resolve(evaluator));
        }
        return Junction.of(all, resolved, evaluator);
    }
}
