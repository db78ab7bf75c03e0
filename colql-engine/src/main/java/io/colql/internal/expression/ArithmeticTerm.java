package io.colql.internal.expression;

import io.colql.ColumnType;
import io.colql.internal.compute.Operation;
import io.colql.internal.compute.Shift;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.List;

/** A sum, difference, product or quotient. */
public record ArithmeticTerm(Term left, Operation operation, Term right) implements Derived {
    public static Term of(Term left, Operation operation, Term right) {
        return Derived.checked(new ArithmeticTerm(left.unnamed(), operation, right.unnamed()));
    }

    @Override
    public String name() {
        return nameOf(left) + " " + operation.symbol() + " " + nameOf(right);
    }

    private static String nameOf(Term part) {
        return part instanceof ArithmeticTerm ? "(" + part.name() + ")" : part.name();
    }

    @Override
    public List<Term> inputs() {
        return List.of(left, right);
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        boolean adds = operation == Operation.PLUS || operation == Operation.MINUS;
        // Aggregates combine into numbers only.
        if (adds && inputs.get(1).type().kind() == ColumnType.Kind.DURATION && !AggregateTerm.isIn(this)) {
            return Shift.byDuration(table, name(), inputs.get(0), inputs.get(1), operation == Operation.MINUS);
        }
        return operation.on(table, name(), inputs.get(0), inputs.get(1));
    }

    /** A time that is moved keeps its converter. Numbers have none. */
    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return value instanceof Number ? value : left.toCaller(shape, value);
    }
}
