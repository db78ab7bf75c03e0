package io.colql.internal.expression;

import io.colql.internal.compute.Chosen;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The value beside the first condition that holds. Without conditions, it is the first value that is not null.
 *
 * @param values one for each condition, and perhaps one more for the rows that meet none
 * @param widens whether numbers come out as those of arithmetic do, and not in the class of the columns
 */
public record ChoiceTerm(List<Term> conditions, List<Term> values, boolean widens) implements Derived {
    public static Term orElse(Term value, Term fallback) {
        List<Term> earlier = value.unnamed() instanceof ChoiceTerm choice && choice.conditions.isEmpty()
                ? choice.values
                : List.of(value.unnamed());
        return new ChoiceTerm(List.of(), earlier, false).otherwise(fallback);
    }

    public ChoiceTerm when(Term condition, Term value) {
        return new ChoiceTerm(with(conditions, condition), values, widens).otherwise(value);
    }

    public ChoiceTerm otherwise(Term value) {
        ChoiceTerm longer = new ChoiceTerm(conditions, with(values, value), widens);
        Derived.checked(longer);
        return longer;
    }

    private static List<Term> with(List<Term> terms, Term next) {
        return Stream.concat(terms.stream(), Stream.of(next.unnamed())).toList();
    }

    @Override
    public String name() {
        if (conditions.isEmpty()) {
            return values.stream().map(Term::name).collect(Collectors.joining(", ", "orElse(", ")"));
        }
        StringJoiner name = new StringJoiner(".");
        for (int i = 0; i < values.size(); i++) {
            String start = i < conditions.size() ? "when(" + conditions.get(i).name() + ", " : "otherwise(";
            name.add(start + values.get(i).name() + ")");
        }
        return name.toString();
    }

    /** Constants are no inputs, since they take the type of the columns beside them. */
    @Override
    public List<Term> inputs() {
        return Stream.concat(conditions.stream(), columns()).toList();
    }

    private Stream<Term> columns() {
        return values.stream().filter(value -> !(value instanceof ValueTerm));
    }

    @Override
    public int operations() {
        return Derived.super.operations() + (conditions.isEmpty() ? values.size() - 2 : 0);
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        Iterator<Operand> columns = inputs.listIterator(conditions.size());
        List<Object> given = new ArrayList<>();
        values.forEach(value -> given.add(value instanceof ValueTerm constant ? constant.value() : columns.next()));
        return Chosen.of(table, name(), inputs.subList(0, conditions.size()), given, widens);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return columns().findFirst().map(first -> first.toCaller(shape, value)).orElse(value);
    }
}
