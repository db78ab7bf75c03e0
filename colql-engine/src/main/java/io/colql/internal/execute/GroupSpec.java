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
import java.util.List;
import java.util.stream.IntStream;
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
                keys.stream().map(key -> key.bindGroupKey(rows.spec().shape())).toList();
        if (operands.stream().filter(Element.class::isInstance).distinct().count() > 1) {
            throw rows.spec().invalid("expected the elements of at most one collection to group by");
        }
        GroupSpec<T> spec = new GroupSpec<>(rows, keys, operands, List.of(), List.of(), List.of(), Window.ALL);
        Projections.distinct(spec.shape().table(), spec.namedKeys(), "groupBy");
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
        return IntStream.range(0, keys.size())
                .mapToObj(i -> Alias.of(keyTerms.get(i).name(), keys.get(i)))
                .toList();
    }

    /** Returns the aggregates that each group gives: those asked for, and those that it is ordered by. */
    List<Term> results() {
        return Stream.concat(
                        aggregates.stream(), order.stream().map(SortTerm::term).filter(AggregateTerm::isIn))
                .distinct()
                .toList();
    }

    public GroupSpec<T> aggregate(List<Term> terms) {
        terms.forEach(new GroupOperands(this)::bind);
        List<Term> all = QuerySpec.concat(aggregates, terms).stream().distinct().toList();
        Projections.checkNamesDiffer(
                shape().table(),
                Stream.concat(keyTerms.stream(), all.stream().filter(NamedTerm.class::isInstance))
                        .map(Term::name)
                        .toList(),
                "aggregate");
        return new GroupSpec<>(rows, keyTerms, keys, all, having, order, window);
    }

    public GroupSpec<T> having(Expression condition) {
        rows.spec().checkNoWindow(window, "having");
        new GroupOperands(this).bind(condition);
        return new GroupSpec<>(
                rows, keyTerms, keys, aggregates, QuerySpec.concat(having, List.of(condition)), order, window);
    }

    public GroupSpec<T> orderBy(List<SortTerm> sorts) {
        rows.spec().checkNoWindow(window, "orderBy");
        sorts.forEach(new GroupOperands(this)::bind);
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, QuerySpec.concat(order, sorts), window);
    }

    public GroupSpec<T> offset(long groups) {
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, order, window.skip(groups));
    }

    public GroupSpec<T> limit(long groups) {
        return new GroupSpec<>(rows, keyTerms, keys, aggregates, having, order, window.take(groups));
    }
}
