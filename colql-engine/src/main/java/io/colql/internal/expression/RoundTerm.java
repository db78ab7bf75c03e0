package io.colql.internal.expression;

import io.colql.internal.compute.Numbers;
import io.colql.internal.compute.Operation;
import io.colql.internal.compute.RoundedDouble;
import io.colql.internal.compute.RoundedProduct;
import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A number rounded to so many digits after the point. The factors of a product are its inputs, so that need not fit. */
public record RoundTerm(Term input, int scale) implements Derived {
    public static Term of(Term input, int scale) {
        Arguments.check(
                scale >= -Numbers.MOST_DIGITS && scale <= Numbers.MOST_DIGITS,
                "the scale to round to must be from -18 to 18, got " + scale);
        return Derived.checked(new RoundTerm(input.unnamed(), scale));
    }

    @Override
    public String name() {
        return "round(" + input.name() + ", ?)";
    }

    @Override
    public List<Term> inputs() {
        return factorsOf(input).toList();
    }

    private static Stream<Term> factorsOf(Term term) {
        return term instanceof ArithmeticTerm both && both.operation() == Operation.TIMES
                ? both.inputs().stream().flatMap(RoundTerm::factorsOf)
                : Stream.of(term);
    }

    @Override
    public int operations() {
        return 1 + input.operations();
    }

    @Override
    public Operand apply(String table, List<Operand> factors) {
        factors.forEach(factor -> Numbers.check(factor, "round"));
        return factors.stream().anyMatch(factor -> Numbers.isFloating(factor.type()))
                ? new RoundedDouble(table, name(), productOf(table, input, factors.iterator()), scale)
                : RoundedProduct.of(table, name(), factors, scale);
    }

    /** Multiplies in the order that was written, on which a product of doubles depends. */
    private static Operand productOf(String table, Term term, Iterator<Operand> factors) {
        return term instanceof ArithmeticTerm both && both.operation() == Operation.TIMES
                ? both.apply(
                        table, List.of(productOf(table, both.left(), factors), productOf(table, both.right(), factors)))
                : factors.next();
    }
}
