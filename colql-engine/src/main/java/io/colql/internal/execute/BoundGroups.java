package io.colql.internal.execute;

import io.colql.Row;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.aggregate.GroupTable;
import io.colql.internal.aggregate.WantedGroups;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A grouped query with all its terms bound, for a materialized view to run again and again.
 *
 * @param columns what each group gives, under the names of the view's columns
 */
public record BoundGroups(
        List<Operand> keys, List<AggregateOperand> aggregates, Criterion having, List<Operand> columns) {
    /** Binds the groups to a record's components, or for {@link Row} to their keys, count and aggregates. */
    public static BoundGroups of(GroupSpec<?> spec, Class<?> rowClass) {
        GroupOperands operands = new GroupOperands(spec);
        List<Operand> columns;
        if (rowClass == Row.class) {
            columns = new ArrayList<>(spec.namedKeys());
            spec.aggregates().stream()
                    .filter(term -> !term.equals(AggregateTerm.COUNT))
                    .forEach(term -> columns.add(Alias.of(term.name(), operands.bind(term))));
            if (columns.stream().noneMatch(column -> column.name().equals("count"))) {
                columns.add(spec.keys().size(), Alias.of("count", operands.bind(AggregateTerm.COUNT)));
            }
        } else {
            columns = AggregateQueries.recordsOf(spec, operands, rowClass).operands();
        }
        Criterion having = AggregateQueries.bindHavingAndOrder(spec, operands).having();
        return new BoundGroups(spec.keys(), List.copyOf(operands.aggregates()), having, columns);
    }

    /** Groups some rows. */
    public GroupTable build(Selection<?> rows) {
        return AggregateQueries.builderOf(rows, keys, aggregates).build(WantedGroups.ALL);
    }

    /** Passes on some rows as they are grouped: once each, or once for each element of a collection that is a key. */
    public void unfold(Evaluator evaluator, RowCursor rows, long expectedRows, BiConsumer<Evaluator, Runs> action) {
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i) instanceof Element element) {
                RepeatedRows repeated = RepeatedRows.of(rows, evaluator, element);
                action.accept(repeated, repeated.runs());
                return;
            }
        }
        action.accept(evaluator, Runs.of(rows, true, expectedRows));
    }

    /** Returns the groups, the rows of an evaluator's store, that {@code having} keeps. */
    public int[] kept(Evaluator groups) {
        int[] all = new int[groups.store().rowLimit()];
        Arrays.setAll(all, group -> group);
        if (having.equals(Combination.ALWAYS)) {
            return all;
        }
        Filter filter = having.resolve(groups);
        Overflows overflows = new Overflows(filter);
        if (overflows.arePossible()) {
            overflows.check(groups.store(), all, group -> true);
        }
        return new Scan(groups.store(), filter).matchesAmong(all);
    }
}
