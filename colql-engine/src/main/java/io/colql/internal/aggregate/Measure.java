package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate bound to a table.
 *
 * @param operand null for a count of rows
 */
public record Measure(AggregateFunction function, @Nullable Operand operand) {
    public static Measure bind(Shape<?> shape, AggregateTerm aggregate) {
        if (aggregate.term() == null) {
            return new Measure(aggregate.function(), null);
        }
        Operand operand = aggregate.term().bind(shape);
        if (aggregate.function() == AggregateFunction.MIN || aggregate.function() == AggregateFunction.MAX) {
            operand.checkOrdered(aggregate.function().label());
        }
        boolean adds = aggregate.function() == AggregateFunction.SUM || aggregate.function() == AggregateFunction.AVG;
        if (adds && !Number.class.isAssignableFrom(operand.type().javaType())) {
            throw operand.codec().unsupported(aggregate.function().label(), "numbers");
        }
        return new Measure(aggregate.function(), operand);
    }
}
