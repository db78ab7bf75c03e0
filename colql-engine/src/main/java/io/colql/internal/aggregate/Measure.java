package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.row.Shape;
import io.colql.internal.type.Codec;

/**
 * An aggregate bound to a table.
 *
 * @param column its column, or -1 for a count of rows
 */
public record Measure(AggregateFunction function, int column) {
    public static Measure bind(Shape<?> shape, AggregateTerm term) {
        if (term.column() == null) {
            return new Measure(term.function(), -1);
        }
        int column = shape.indexOf(term.column());
        Codec codec = shape.codec(column);
        boolean adds = term.function() == AggregateFunction.SUM || term.function() == AggregateFunction.AVG;
        if (adds && !Number.class.isAssignableFrom(codec.type().javaType())) {
            throw codec.unsupported(term.function().label(), "numbers");
        }
        return new Measure(term.function(), column);
    }
}
