package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;

/** A condition bound to a table's operands, but to no version. */
public sealed interface Criterion permits CellCriterion, ValueCriterion, TextCriterion, Combination {
    /** Returns the filter for one store: text looked up in its pools, and cheap tests put first. */
    Filter resolve(Evaluator evaluator);
}
