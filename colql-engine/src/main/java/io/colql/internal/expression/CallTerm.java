package io.colql.internal.expression;

import io.colql.internal.compute.Call;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.List;
import java.util.stream.Collectors;

/** A function of text, times or numbers. */
public record CallTerm(Call call, List<Term> inputs) implements Derived {
    public static Term of(Call call, List<Term> inputs) {
        return Derived.checked(
                new CallTerm(call, inputs.stream().map(Term::unnamed).toList()));
    }

    @Override
    public String name() {
        return inputs.stream()
                .map(Term::name)
                .collect(Collectors.joining(", ", call.function() + "(", call.shownArguments() + ")"));
    }

    @Override
    public Operand apply(String table, List<Operand> operands) {
        return call.on(table, name(), operands);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return call.keepsType() ? inputs.get(0).toCaller(shape, value) : value;
    }
}
