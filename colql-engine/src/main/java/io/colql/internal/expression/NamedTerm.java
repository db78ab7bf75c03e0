package io.colql.internal.expression;

import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;

/** A term under a name of the caller's. The name shows in results only, so the operand is the term's own. */
public record NamedTerm(String name, Term term) implements Term {
    public static Term of(String name, Term term) {
        Arguments.check(!Arguments.present(name, "name").isBlank(), "the name must not be blank");
        return new NamedTerm(name, term.unnamed());
    }

    @Override
    public Term unnamed() {
        return term;
    }

    @Override
    public int operations() {
        return term.operations();
    }

    @Override
    public Operand bind(Shape<?> shape) {
        return term.bind(shape);
    }

    @Override
    public Operand bindGroupKey(Shape<?> shape) {
        return term.bindGroupKey(shape);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return term.toCaller(shape, value);
    }
}
