package io.colql.internal.relation;

import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import java.util.List;
import java.util.function.Consumer;

/**
 * A relation bound to both its tables: which rows there belong to a row here.
 *
 * @param condition what they must meet
 * @param order that of each key's rows
 * @param limit how many of each key's rows are kept
 */
public record Related(String name, Link link, Criterion condition, List<SortKey> order, int limit) {
    static final int NO_LIMIT = Integer.MAX_VALUE;

    /** Passes on the operands of the other table that its rows are paired, chosen and ordered by. */
    public void forEachOperand(Consumer<Operand> action) {
        link.otherKeys().forEach(action);
        condition.forEachOperand(action);
        order.forEach(key -> action.accept(key.operand()));
    }
}
