package io.colql.internal.expression;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;

/** Each element of a collection. A row has any number of them, so they can only be grouped by. */
public record ElementsOf(Term collection) implements Term {
    /** Its groups call an element by the name of its column. */
    @Override
    public String name() {
        return collection.name();
    }

    @Override
    public Operand bind(Shape<?> shape) {
        String detail =
                "elements() is for groupBy, countBy, distinct and countDistinct; to find rows by an element, use has";
        throw new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), name(), detail, null);
    }

    @Override
    public Element bindGroupKey(Shape<?> shape) {
        return Element.of(collection.bind(shape));
    }
}
