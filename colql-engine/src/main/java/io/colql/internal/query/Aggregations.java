package io.colql.internal.query;

import io.colql.Row;
import io.colql.internal.aggregate.Grouping;
import io.colql.internal.aggregate.Measure;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.SortKey;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that compute figures from rows, and build none of them. */
public final class Aggregations {
    private Aggregations() {}

    /** Returns one aggregate of all the rows. */
    public static <T> Object compute(Scope<T> scope, QuerySpec<T> spec, AggregateTerm term) {
        Measure measure = Measure.bind(spec.shape(), term);
        Execution<T> execution = Execution.read(
                scope, spec.inAnyOrder(), new Execution.Request(term.function().label(), new int[] {measure.column()}));
        Grouping all = group(execution, spec, IntArrays.EMPTY_ARRAY, List.of(measure));
        Object result = all.result(0, 0);
        execution.finish(all.count(0));
        return result;
    }

    public static <T> List<@Nullable Object> distinct(Scope<T> scope, QuerySpec<T> spec, ColumnName name) {
        List<@Nullable Object> values = new ArrayList<>();
        forEachValue(scope, GroupSpec.of(spec, List.of(name)), "distinct", (value, count) -> values.add(value));
        return Collections.unmodifiableList(values);
    }

    public static <T> Map<@Nullable Object, Long> countBy(Scope<T> scope, QuerySpec<T> spec, ColumnName name) {
        SortTerm mostFirst = new SortTerm(null, new AggregateTerm(AggregateFunction.COUNT, null), true, false);
        Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
        forEachValue(scope, GroupSpec.of(spec, List.of(name)).orderBy(List.of(mostFirst)), "countBy", counts::put);
        return Collections.unmodifiableMap(counts);
    }

    private static <T> void forEachValue(
            Scope<T> scope, GroupSpec<T> spec, String operation, BiConsumer<@Nullable Object, Long> action) {
        int column = spec.keys()[0];
        Codec codec = spec.rows().shape().codec(column);
        forEachGroup(
                scope,
                spec,
                operation,
                (store, grouping, group) -> action.accept(
                        codec.read(store.column(column), grouping.firstRow(group)), grouping.count(group)));
    }

    public static <T> List<GroupValues> groups(Scope<T> scope, GroupSpec<T> spec) {
        Shape.View<Row> keys = spec.rows().shape().rows(spec.keys());
        List<GroupValues> groups = new ArrayList<>();
        forEachGroup(scope, spec, "groupBy", (store, grouping, group) -> {
            Object[] results = new Object[spec.aggregates().size()];
            Arrays.setAll(results, measure -> grouping.result(measure, group));
            groups.add(new GroupValues(
                    keys.read(store, grouping.firstRow(group)),
                    grouping.count(group),
                    spec.aggregates(),
                    List.of(results)));
        });
        return groups;
    }

    private static <T> void forEachGroup(Scope<T> scope, GroupSpec<T> spec, String operation, GroupAction action) {
        Shape<T> shape = spec.rows().shape();
        List<Measure> measures = spec.aggregates().stream()
                .map(term -> Measure.bind(shape, term))
                .toList();
        int[] columns = IntStream.concat(
                        Arrays.stream(spec.keys()),
                        measures.stream().mapToInt(Measure::column).filter(column -> column >= 0))
                .toArray();
        Execution<T> execution = Execution.read(scope, spec.rows(), new Execution.Request(operation, columns));
        Store store = execution.selection().store();
        Grouping grouping = group(execution, spec.rows(), spec.keys(), measures);
        int[] groups = IntStream.range(0, grouping.size()).toArray();
        // Stable sorts, from the last key to the first, leave ties in the order of their first rows.
        for (int i = spec.order().size() - 1; i >= 0; i--) {
            IntArrays.mergeSort(groups, comparator(spec, spec.order().get(i), store, grouping));
        }
        groups = spec.window().slice(groups);
        for (int group : groups) {
            action.accept(store, grouping, group);
        }
        execution.finish(groups.length);
    }

    private static IntComparator comparator(GroupSpec<?> spec, SortTerm term, Store store, Grouping grouping) {
        int column = term.column() == null ? -1 : spec.rows().shape().indexOf(term.column());
        SortKey key = new SortKey(column, term.descending(), term.nullsFirst());
        return column < 0
                ? grouping.orderBy(spec.aggregates().indexOf(term.aggregate()), key)
                : (left, right) -> key.compare(store, grouping.firstRow(left), grouping.firstRow(right));
    }

    private static <T> Grouping group(Execution<T> execution, QuerySpec<T> spec, int[] keys, List<Measure> measures) {
        Selection<T> selection = execution.selection();
        LongSupplier expectedRows = () -> Math.min(
                selection.matches().plan().candidateRows(Grouping.MANY_ROWS),
                spec.window().limit());
        return selection.fold(
                Grouping.reducer(spec.shape(), selection.store(), keys, measures, expectedRows), Grouping::merge);
    }

    private interface GroupAction {
        void accept(Store store, Grouping grouping, int group);
    }
}
