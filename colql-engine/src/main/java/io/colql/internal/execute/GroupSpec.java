package io.colql.internal.execute;

import io.colql.internal.aggregate.Measure;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What a grouped query asks for, bound to a table's operands.
 *
 * @param aggregates different from each other
 * @param order keys that each name an operand grouped by, or one of the aggregates
 */
public record GroupSpec<T>(
        RowQuery<T, ?> rows, List<Operand> keys, List<AggregateTerm> aggregates, List<SortTerm> order, Window window) {
    public static <T> GroupSpec<T> of(RowQuery<T, ?> rows, List<Term> keys) {
        List<Operand> operands =
                keys.stream().map(key -> key.bindGroupKey(rows.spec().shape())).toList();
        if (operands.stream().filter(Element.class::isInstance).count() > 1) {
            throw rows.spec().invalid("expected the elements of at most one collection to group by");
        }
        return new GroupSpec<>(rows, rows.spec().distinct(operands, "groupBy"), List.of(), List.of(), Window.ALL);
    }

    Shape<T> shape() {
        return rows.spec().shape();
    }

    public GroupSpec<T> aggregate(List<AggregateTerm> terms) {
        terms.forEach(term -> Measure.bind(shape(), term));
        return new GroupSpec<>(
                rows,
                keys,
                QuerySpec.concat(aggregates, terms).stream().distinct().toList(),
                order,
                window);
    }

    public GroupSpec<T> orderBy(List<SortTerm> sorts) {
        rows.spec().checkNoWindow(window, "orderBy");
        List<AggregateTerm> needed = new ArrayList<>();
        for (SortTerm sort : sorts) {
            if (sort.term() == null) {
                needed.add(Objects.requireNonNull(sort.aggregate()));
            } else {
                sortKey(sort, sort.term());
            }
        }
        return new GroupSpec<>(rows, keys, aggregate(needed).aggregates, QuerySpec.concat(order, sorts), window);
    }

    /** Returns the order by one of the keys. A collection's name stands for its elements, if those are the key. */
    SortKey sortKey(SortTerm sort, Term term) {
        Operand named = term.bindGroupKey(shape());
        return sort.on(keys.stream()
                .filter(key -> key.equals(named) || key.equals(new Element(named)))
                .findFirst()
                .orElseThrow(() -> rows.spec()
                        .invalid("expected groups to be ordered by an aggregate or a column grouped by, got "
                                + term.name())));
    }

    public GroupSpec<T> offset(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.skip(groups));
    }

    public GroupSpec<T> limit(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.take(groups));
    }
}
