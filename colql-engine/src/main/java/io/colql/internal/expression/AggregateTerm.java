package io.colql.internal.expression;

import io.colql.internal.row.Shape;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An aggregate of an operand or, for a count, of none. */
public record AggregateTerm(
        AggregateFunction function, @Nullable Term term) {
    @Override
    public String toString() {
        return function.label() + "(" + (term == null ? "" : term.name()) + ")";
    }

    /** Returns a result as the caller who wrote this aggregate expects it. */
    public Object toCaller(Shape<?> shape, Object result) {
        return term != null && result instanceof Optional<?> extreme
                ? extreme.map(value -> term.toCaller(shape, value))
                : result;
    }
}
