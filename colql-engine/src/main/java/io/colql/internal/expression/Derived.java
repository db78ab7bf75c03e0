package io.colql.internal.expression;

import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Limits;
import java.util.List;

/** A term that is computed from others, be they columns of a row or keys and aggregates of a group. */
public interface Derived extends Term {
    /** Returns the term, or fails with {@code LIMIT_EXCEEDED}. */
    static Term checked(Derived term) {
        Limits.check(term.operations(), Limits.OPERATIONS, "operations in a computed value", null);
        return term;
    }

    List<Term> inputs();

    /** Returns its operand, given those of its inputs. */
    Operand apply(String table, List<Operand> inputs);

    @Override
    default Operand bind(Shape<?> shape) {
        return apply(
                shape.table(), inputs().stream().map(input -> input.bind(shape)).toList());
    }

    @Override
    default int operations() {
        int operations = 1;
        for (Term input : inputs()) {
            operations += input.operations();
        }
        return operations;
    }
}
