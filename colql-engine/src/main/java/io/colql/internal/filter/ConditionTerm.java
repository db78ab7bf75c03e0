package io.colql.internal.filter;

import io.colql.internal.expression.Derived;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A condition as a value, which is null in the rows that do not meet it. */
public record ConditionTerm(Expression condition) implements Derived {
    @Override
    public String name() {
        return condition.toString();
    }

    @Override
    public List<Term> inputs() {
        List<Term> terms = new ArrayList<>();
        addTerms(condition, terms);
        return terms;
    }

    private static void addTerms(Expression expression, List<Term> out) {
        if (expression instanceof Expression.Comparison comparison) {
            out.add(comparison.term());
            if (comparison.comparesTerms()) {
                comparison.literals().stream()
                        .filter(Term.class::isInstance)
                        .forEach(literal -> out.add((Term) literal));
            }
        } else {
            ((Expression.Junction) expression).flatten().forEach(part -> addTerms(part, out));
        }
    }

    @Override
    public int operations() {
        return Derived.super.operations() + (condition instanceof Expression.Junction parts ? parts.depth() - 1 : 0);
    }

    @Override
    public Operand bind(Shape<?> shape) {
        return new Passes(shape.table(), condition, Binder.bind(shape, condition));
    }

    @Override
    public Operand apply(String table, List<Operand> operands) {
        Map<Term, Operand> bound = new HashMap<>();
        Iterator<Operand> next = operands.iterator();
        inputs().forEach(term -> bound.put(term, next.next()));
        return new Passes(
                table, condition, Binder.bind(table, term -> Objects.requireNonNull(bound.get(term)), condition));
    }
}
