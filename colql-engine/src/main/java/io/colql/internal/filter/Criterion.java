package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import java.util.function.Consumer;

/** A condition bound to a table's operands, but to no version. */
public sealed interface Criterion permits CellCriterion, ValueCriterion, TextCriterion, Combination {
    /** Passes on the operand of each of its comparisons. */
    default void forEachOperand(Consumer<Operand> action) {
        if (this instanceof Combination combination) {
            combination.parts().forEach(part -> part.forEachOperand(action));
        } else if (this instanceof CellCriterion cells) {
            action.accept(cells.operand);
        } else {
            action.accept(this instanceof TextCriterion text ? text.operand() : ((ValueCriterion) this).operand());
        }
    }
    /** Returns the filter for one store: text looked up in its pools, and cheap tests put first. */
    Filter resolve(Evaluator evaluator);
}
