package io.colql.internal.expression;

import io.colql.internal.compute.FixedNumber;
import io.colql.internal.compute.Numbers;
import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import java.util.List;

/** A caller's number. */
public record NumberTerm(Number value) implements Derived {
    public NumberTerm {
        value = Numbers.widen(Arguments.present(value, "number"));
    }

    @Override
    public String name() {
        return "?";
    }

    @Override
    public List<Term> inputs() {
        return List.of();
    }

    @Override
    public int operations() {
        return 0;
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        return new FixedNumber(table, name(), value);
    }
}
