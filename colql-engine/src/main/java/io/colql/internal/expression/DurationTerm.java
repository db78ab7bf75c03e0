package io.colql.internal.expression;

import io.colql.ColumnType;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;

/** A value that the caller takes for a duration. Its sums, means and percentiles are durations too. */
public record DurationTerm(Term input) implements Term {
    public static Term of(Term term) {
        return term.unnamed() instanceof DurationTerm known ? known : new DurationTerm(term.unnamed());
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public int operations() {
        return input.operations();
    }

    @Override
    public Operand bind(Shape<?> shape) {
        Operand operand = input.bind(shape);
        if (operand.type().kind() != ColumnType.Kind.DURATION) {
            throw operand.codec().unsupported("asDuration", "durations");
        }
        return operand;
    }
}
