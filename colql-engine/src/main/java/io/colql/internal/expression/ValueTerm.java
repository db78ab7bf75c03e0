package io.colql.internal.expression;

import io.colql.internal.compute.FixedValue;
import io.colql.internal.compute.Numbers;
import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import java.util.List;

/** A caller's constant. */
public record ValueTerm(Object value) implements Derived {
    public ValueTerm {
        value = Arguments.present(value, "value") instanceof Number number ? Numbers.widen(number) : value;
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
        return FixedValue.of(table, name(), value);
    }
}
