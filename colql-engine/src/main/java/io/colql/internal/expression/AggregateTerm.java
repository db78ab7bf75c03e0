package io.colql.internal.expression;

import org.jspecify.annotations.Nullable;

/** An aggregate of an operand or, for a count, of none. */
public record AggregateTerm(
        AggregateFunction function, @Nullable Term term) {
    @Override
    public String toString() {
        return function.label() + "(" + (term == null ? "" : term.name()) + ")";
    }
}
