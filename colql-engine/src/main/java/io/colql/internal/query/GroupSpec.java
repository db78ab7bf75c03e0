package io.colql.internal.query;

import io.colql.internal.aggregate.Measure;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.row.ColumnName;
import io.colql.internal.scan.Window;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What a grouped query asks for, bound to a table's columns.
 *
 * @param aggregates different from each other
 * @param order keys that each name a column grouped by, or one of the aggregates
 */
public record GroupSpec<T>(
        QuerySpec<T> rows, int[] keys, List<AggregateTerm> aggregates, List<SortTerm> order, Window window) {
    public static <T> GroupSpec<T> of(QuerySpec<T> rows, List<ColumnName> keys) {
        return new GroupSpec<>(rows, rows.columns(keys, "groupBy"), List.of(), List.of(), Window.ALL);
    }

    public GroupSpec<T> aggregate(List<AggregateTerm> terms) {
        terms.forEach(term -> Measure.bind(rows.shape(), term));
        return new GroupSpec<>(
                rows,
                keys,
                QuerySpec.concat(aggregates, terms).stream().distinct().toList(),
                order,
                window);
    }

    public GroupSpec<T> orderBy(List<SortTerm> terms) {
        rows.checkNoWindow(window, "orderBy");
        List<AggregateTerm> needed = new ArrayList<>();
        for (SortTerm term : terms) {
            if (term.column() == null) {
                needed.add(Objects.requireNonNull(term.aggregate()));
            } else if (!IntList.of(keys).contains(rows.shape().indexOf(term.column()))) {
                throw rows.invalid(
                        "expected groups to be ordered by an aggregate or a column grouped by, got " + term.column());
            }
        }
        return new GroupSpec<>(rows, keys, aggregate(needed).aggregates, QuerySpec.concat(order, terms), window);
    }

    public GroupSpec<T> offset(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.skip(groups));
    }

    public GroupSpec<T> limit(long groups) {
        return new GroupSpec<>(rows, keys, aggregates, order, window.take(groups));
    }
}
