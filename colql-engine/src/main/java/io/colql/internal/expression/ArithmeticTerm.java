package io.colql.internal.expression;

import io.colql.internal.compute.Operation;
import io.colql.internal.operand.Operand;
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
        return operation.on(table, name(), inputs.get(0), inputs.get(1));
    }
}
