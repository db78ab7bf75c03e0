package io.colql.internal.expression;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.compute.Operation;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate. It has a value for a group, and none for a row.
 *
 * @param arguments none for a count, and two for a correlation
 * @param fraction that of a percentile, and otherwise 0
 * @param condition what the rows that it takes in must meet, if not all
 */
public record AggregateTerm(
        AggregateFunction function,
        List<Term> arguments,
        double fraction,
        @Nullable Expression condition) implements Term {
    public static final AggregateTerm COUNT = of(AggregateFunction.COUNT, List.of(), 0);

    public static AggregateTerm of(AggregateFunction function, List<Term> arguments, double fraction) {
        return new AggregateTerm(function, arguments, fraction, null);
    }

    /** Returns whether a term is an aggregate, or is computed from some. */
    public static boolean isIn(Term term) {
        return term.unnamed() instanceof AggregateTerm
                || (term.unnamed() instanceof Derived derived
                        && derived.inputs().stream().anyMatch(AggregateTerm::isIn));
    }

    /** Returns a term whose aggregates all take in only the rows that also meet a condition. */
    public static Term restrict(Term term, Expression more) {
        if (term instanceof NamedTerm named) {
            return new NamedTerm(named.name(), restrict(named.term(), more));
        }
        if (term instanceof ArithmeticTerm both) {
            return new ArithmeticTerm(restrict(both.left(), more), both.operation(), restrict(both.right(), more));
        }
        if (term instanceof AggregateTerm one) {
            Expression all = one.condition == null ? more : Expression.all(List.of(one.condition, more));
            return new AggregateTerm(one.function, one.arguments, one.fraction, all);
        }
        return term;
    }

    /** Returns the value of a term with aggregates as the public API gives it: in an optional, if it can be null. */
    public static Object wrap(Term term, @Nullable Object value) {
        boolean floating;
        if (term.unnamed() instanceof AggregateTerm one) {
            if (one.isTotal()) {
                return Objects.requireNonNull(value);
            }
            floating = !one.isExtreme() && !one.givesDurations();
        } else {
            floating = term.unnamed() instanceof ArithmeticTerm both && both.operation() == Operation.DIVIDED_BY;
        }
        if (floating) {
            return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        }
        return Optional.ofNullable(value);
    }

    /** Returns whether it is 0, rather than null, for no values. */
    public boolean isTotal() {
        return function == AggregateFunction.COUNT
                || function == AggregateFunction.COUNT_DISTINCT
                || function == AggregateFunction.SUM;
    }

    /** Returns whether it is a sum, a mean or a percentile of durations. */
    public boolean givesDurations() {
        return (function == AggregateFunction.SUM
                        || function == AggregateFunction.AVG
                        || function == AggregateFunction.PERCENTILE)
                && arguments.get(0) instanceof DurationTerm;
    }

    public boolean isExtreme() {
        return function == AggregateFunction.MIN || function == AggregateFunction.MAX;
    }

    @Override
    public String name() {
        StringJoiner call = new StringJoiner(", ", function.label() + "(", ")");
        arguments.forEach(argument -> call.add(argument.name()));
        if (function == AggregateFunction.PERCENTILE) {
            call.add("?");
        }
        return condition == null ? call.toString() : call + " where " + condition;
    }

    @Override
    public Operand bind(Shape<?> shape) {
        String detail = "expected a column, got " + name() + ", which only groups have; test it with having, "
                + "or order groups by it";
        throw new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), null, detail, null);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return isExtreme() ? arguments.get(0).toCaller(shape, value) : value;
    }
}
