package io.colql.internal.execute;

import io.colql.internal.aggregate.Measure;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Operand;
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
        return new GroupSpec<>(rows, rows.spec().operands(keys, "groupBy"), List.of(), List.of(), Window.ALL);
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
            } else if (!keys.contains(sort.term().bind(shape()))) {
                throw rows.spec()
                        .invalid("expected groups to be ordered by an aggregate or a column grouped by, got "
                                + sort.term().name());
            }
        }
        return new GroupSpec<>(rows, keys, aggregate(needed).aggregates, QuerySpec.concat(order, sorts), window);
    }

    public GroupSpec<T> offset(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.skip(groups));
    }

    public GroupSpec<T> limit(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.take(groups));
    }
}
