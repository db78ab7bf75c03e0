package io.colql.internal.execute;

import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Operand;
import io.colql.internal.relation.Projections;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Window;
import io.colql.internal.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a grouped query asks for. Each refinement binds what it adds, so that a mistake is refused where it is made.
 *
 * @param keys the operands of the key terms
 * @param aggregates different from each other
 * @param having conditions that a group must all meet
 */
public record GroupSpec<T>(
        RowQuery<T, ?> rows,
        List<Term> keyTerms,
        List<Operand> keys,
        List<Term> aggregates,
        List<Expression> having,
        List<SortTerm> order,
        Window window) {
    public static <T> GroupSpec<T> of(RowQuery<T, ?> rows, List<Term> keys) {
        List<Operand> operands =
                Lists.map(keys, key -> key.bindGroupKey(rows.spec().shape()));
        if (keys.size() > 1
                && operands.stream()
                                .filter(Element.class::isInstance)
                                .distinct()
                                .count()
                        > 1) {
            throw rows.spec().invalid("expected the elements of at most one collection to group by");
        }
        GroupSpec<T> spec = new GroupSpec<>(rows, keys, operands, List.of(), List.of(), List.of(), Window.ALL);
        Projections.checkNames(spec.shape().table(), Lists.map(keys, Term::name), "groupBy");
        return spec;
    }

    /** Returns the query of one group, which has all the rows. */
    public static <T> GroupSpec<T> whole(RowQuery<T, ?> rows) {
        return new GroupSpec<>(
                rows.refine(QuerySpec::inAnyOrder), List.of(), List.of(), List.of(), List.of(), List.of(), Window.ALL);
    }

    Shape<T> shape() {
        return rows.spec().shape();
    }

    /** Returns the keys under the names that results give them. */
    List<Operand> namedKeys() {
        List<Operand> named = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            named.add(Alias.of(keyTerms.get(i).name(), keys.get(i)));
        }
        return named;
    }

    /** Returns the aggregates that each group gives: those asked for, and those that it is ordered by. */
    List<Term> results() {
        List<Term> sorts = Lists.map(order, SortTerm::term);
        sorts.removeIf(term -> !AggregateTerm.isIn(term));
        return aggregatesAnd(sorts);
    }

    private List<Term> aggregatesAnd(List<Term> more) {
        if (more.isEmpty()) {
            return aggregates;
        }
        List<Term> all = Lists.concat(aggregates, more);
        return all.size() == 1 ? all : List.copyOf(new LinkedHashSet<>(all));
    }

    public GroupSpec<T> aggregate(List<Term> terms) {
        terms.forEach(new GroupOperands(this)::bind);
        List<Term> all = aggregatesAnd(terms);
        if (Lists.any(terms, NamedTerm.class::isInstance)) {
            Projections.checkNames(
                    shape().table(),
                    Stream.concat(keyTerms.stream(), all.stream().filter(NamedTerm.class::isInstance))
                            .map(Term::name)
                            .toList(),
                    "aggregate");
        }
        return new GroupSpec<>(rows, keyTerms, keys, all, having, order, window);
    }

    public GroupSpec<T> having(Expression condition) {
        rows.spec().checkNoWindow(window, "having");
        new GroupOperands(this).bind(condition);
        return new GroupSpec<>(
                rows, keyTerms, keys, aggregates, Lists.concat(having, List.of(condition)), order, window);
    }

    public GroupSpec<T> orderBy(List<SortTerm> sorts) {
        rows.spec().checkNoWindow(window, "orderBy");
        sorts.forEach(new GroupOperands(this)::bind);
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, Lists.concat(order, sorts), window);
    }

    public GroupSpec<T> offset(long groups) {
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, order, window.skip(groups));
    }

    public GroupSpec<T> limit(long groups) {
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, order, window.take(groups));
    }
}
