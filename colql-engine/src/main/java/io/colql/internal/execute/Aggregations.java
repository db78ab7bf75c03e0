package io.colql.internal.execute;

import io.colql.Row;
import io.colql.internal.aggregate.ElementCounts;
import io.colql.internal.aggregate.Grouping;
import io.colql.internal.aggregate.Measure;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ElementsOf;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.RowView;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.RowCells;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that compute figures from rows, and build none of them. */
public final class Aggregations {
    private Aggregations() {}

    /** Returns one aggregate of all the rows. */
    public static <T> Object compute(RowQuery<T, ?> rows, AggregateTerm aggregate) {
        if (aggregate.function() == AggregateFunction.COUNT_DISTINCT
                && aggregate.term() instanceof ElementsOf elements) {
            return (long) countElements(rows, elements, "countDistinct", false).size();
        }
        Measure measure = Measure.bind(rows.spec().shape(), aggregate);
        Execution<T> execution = Execution.read(
                rows.scope(),
                rows.spec().inAnyOrder(),
                aggregate.function().label(),
                operandsOf(List.of(), List.of(measure)));
        Grouping all = group(execution.selection(), List.of(), List.of(measure));
        Object result = aggregate.toCaller(rows.spec().shape(), all.result(0, 0));
        execution.finish(all.count(0));
        return result;
    }

    public static <T> List<@Nullable Object> distinct(RowQuery<T, ?> rows, Term term) {
        return Collections.unmodifiableList(
                new ArrayList<>(countValues(rows, term, "distinct", false).keySet()));
    }

    public static <T> Map<@Nullable Object, Long> countBy(RowQuery<T, ?> rows, Term term) {
        return Collections.unmodifiableMap(countValues(rows, term, "countBy", true));
    }

    /** Counts the rows for each value: the most frequent first, or else in the order of their first rows. */
    private static <T> Map<@Nullable Object, Long> countValues(
            RowQuery<T, ?> rows, Term term, String operation, boolean byCount) {
        if (term instanceof ElementsOf elements) {
            return countElements(rows, elements, operation, byCount);
        }
        SortTerm mostFirst = new SortTerm(null, new AggregateTerm(AggregateFunction.COUNT, null), Direction.DESCENDING);
        GroupSpec<T> spec = GroupSpec.of(rows, List.of(term)).orderBy(byCount ? List.of(mostFirst) : List.of());
        Operand key = spec.keys().get(0);
        Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
        forEachGroup(spec, operation, (evaluator, grouping, group) -> {
            Object value = key.codec().read(evaluator.cellsOf(key), grouping.firstRow(group));
            counts.merge(value == null ? null : term.toCaller(spec.shape(), value), grouping.count(group), Long::sum);
        });
        return counts;
    }

    private static <T> Map<@Nullable Object, Long> countElements(
            RowQuery<T, ?> rows, ElementsOf term, String operation, boolean byCount) {
        Element element = term.bindGroupKey(rows.spec().shape());
        Execution<T> execution = Execution.read(rows.scope(), rows.spec(), operation, List.of(element));
        CellSource collection = execution.selection().evaluator().cellsOf(element.collection());
        ElementCounts found =
                execution.selection().fold(cursor -> ElementCounts.of(cursor, collection), ElementCounts::merge);
        int[] numbers = IntStream.range(0, found.size()).toArray();
        if (byCount) {
            IntArrays.mergeSort(numbers, (left, right) -> Long.compare(found.count(right), found.count(left)));
        }
        Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
        for (int number : numbers) {
            counts.put(element.valueOf(found.element(number)), found.count(number));
        }
        execution.finish(counts.size());
        return counts;
    }

    public static <T> List<GroupValues> groups(GroupSpec<T> spec) {
        RowView<Row> keys = RowView.ofRows(spec.keys());
        List<GroupValues> groups = new ArrayList<>();
        forEachGroup(spec, "groupBy", (evaluator, grouping, group) -> {
            Object[] results = new Object[spec.aggregates().size()];
            Arrays.setAll(results, measure -> grouping.result(measure, group));
            Row key = keys.reader().read(RowCells.at(keys.open(evaluator), grouping.firstRow(group)));
            groups.add(new GroupValues(spec.shape(), key, grouping.count(group), spec.aggregates(), List.of(results)));
        });
        return groups;
    }

    private static <T> void forEachGroup(GroupSpec<T> spec, String operation, GroupAction action) {
        List<Measure> measures = spec.aggregates().stream()
                .map(term -> Measure.bind(spec.shape(), term))
                .toList();
        Execution<T> execution =
                Execution.read(spec.rows().scope(), spec.rows().spec(), operation, operandsOf(spec.keys(), measures));
        Selection<T> selection = execution.selection();
        RepeatedRows repeated = spec.keys().stream()
                .filter(Element.class::isInstance)
                .findFirst()
                .map(key -> RepeatedRows.of(selection.cursor(), selection.evaluator(), (Element) key))
                .orElse(null);
        Evaluator evaluator = repeated == null ? selection.evaluator() : repeated;
        Grouping grouping = repeated == null
                ? group(selection, spec.keys(), measures)
                : Grouping.reducer(repeated, spec.keys(), measures, repeated.store()::liveRows)
                        .apply(repeated.cursor());
        int[] groups = IntStream.range(0, grouping.size()).toArray();
        // Stable sorts, from the last key to the first, leave ties in the order of their first rows.
        for (int i = spec.order().size() - 1; i >= 0; i--) {
            IntArrays.mergeSort(groups, comparator(spec, spec.order().get(i), evaluator, grouping));
        }
        groups = spec.window().slice(groups);
        for (int group : groups) {
            action.accept(evaluator, grouping, group);
        }
        execution.finish(groups.length);
    }

    private static List<Operand> operandsOf(List<Operand> keys, List<Measure> measures) {
        return Stream.concat(keys.stream(), measures.stream().flatMap(measure -> Stream.ofNullable(measure.operand())))
                .toList();
    }

    private static IntComparator comparator(GroupSpec<?> spec, SortTerm sort, Evaluator evaluator, Grouping grouping) {
        if (sort.term() == null) {
            return grouping.orderBy(spec.aggregates().indexOf(sort.aggregate()), sort.direction());
        }
        CellOrder order = spec.sortKey(sort, sort.term()).open(evaluator);
        return (left, right) -> order.compare(grouping.firstRow(left), grouping.firstRow(right));
    }

    private static Grouping group(Selection<?> rows, List<Operand> keys, List<Measure> measures) {
        return rows.fold(
                Grouping.reducer(rows.evaluator(), keys, measures, () -> rows.expectedRows(Grouping.MANY_ROWS)),
                Grouping::merge);
    }

    private interface GroupAction {
        void accept(Evaluator evaluator, Grouping grouping, int group);
    }
}
