package io.colql.internal.execute;

import io.colql.QueryPlan;
import io.colql.Row;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.aggregate.ElementCounts;
import io.colql.internal.aggregate.GroupTable;
import io.colql.internal.aggregate.GroupTableBuilder;
import io.colql.internal.aggregate.WantedGroups;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ElementsOf;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.Combination;
import io.colql.internal.index.ElementLists;
import io.colql.internal.index.Index;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Operand;
import io.colql.internal.report.Arrangement;
import io.colql.internal.row.RowReader;
import io.colql.internal.row.RowView;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Runs;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.RowCells;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Lists;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that compute aggregates of rows, and build none of them. */
public final class AggregateQueries {
    // About what a group that is returned takes, and each of its results as a cell and as an object.
    private static final int GROUP_BYTES = 48;
    private static final int RESULT_BYTES = 20;

    private AggregateQueries() {}

    /** Returns one aggregate of all the rows. */
    public static <T> Object compute(RowQuery<T, ?> rows, AggregateTerm aggregate) {
        if (aggregate.function() == AggregateFunction.COUNT_DISTINCT
                && aggregate.arguments().get(0).unnamed() instanceof ElementsOf elements) {
            return (long) countElements(rows, elements, "countDistinct", false).size();
        }
        Shape<T> shape = rows.spec().shape();
        AggregateOperand operand = AggregateOperand.bind(shape, aggregate);
        Execution<T> execution = Execution.read(
                rows.scope(), rows.spec().inAnyOrder(), aggregate.function().label(), List.of(operand));
        Selection<T> selection = execution.selection();
        List<AggregateOperand> aggregates = List.of(operand, AggregateOperand.ROWS);
        GroupTable all = new GroupTableBuilder(selection.evaluator(), List.of(), aggregates, selection.runs())
                .build(WantedGroups.ALL);
        all.cellsOf(operand).check(0);
        Object value = operand.codec().read(all.cellsOf(operand), 0);
        execution.finish(all.cellsOf(AggregateOperand.ROWS).cell(0));
        return AggregateTerm.wrap(aggregate, value == null ? null : aggregate.toCaller(shape, value));
    }

    public static <T> List<@Nullable Object> distinct(RowQuery<T, ?> rows, Term term) {
        return Collections.unmodifiableList(
                new ArrayList<>(countValues(rows, term, "distinct", false).keySet()));
    }

    public static <T> Map<@Nullable Object, Long> countBy(RowQuery<T, ?> rows, Term term) {
        Map<@Nullable Object, Long> counts = countValues(rows, term, "countBy", true);
        return counts.containsKey(null) ? new CountsWithNull(counts) : Collections.unmodifiableMap(counts);
    }

    /** Counts the rows for each value: the most frequent first, or else in the order of their first rows. */
    private static <T> Map<@Nullable Object, Long> countValues(
            RowQuery<T, ?> rows, Term term, String operation, boolean byCount) {
        if (term.unnamed() instanceof ElementsOf elements) {
            return countElements(rows, elements, operation, byCount);
        }
        SortTerm mostFirst = new SortTerm(AggregateTerm.COUNT, Direction.DESCENDING, false);
        GroupSpec<T> spec = GroupSpec.of(rows, List.of(term)).orderBy(byCount ? List.of(mostFirst) : List.of());
        GroupOperands operands = new GroupOperands(spec);
        Operand key = spec.keys().get(0);
        Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
        forEachGroup(spec, operation, operands, List.of(key, operands.bind(AggregateTerm.COUNT)), group -> {
            Object value = valueOf(key, group, 0);
            counts.merge(value == null ? null : term.toCaller(spec.shape(), value), group.cell(1), Long::sum);
        });
        return counts;
    }

    private static <T> Map<@Nullable Object, Long> countElements(
            RowQuery<T, ?> rows, ElementsOf term, String operation, boolean byCount) {
        Element element = term.bindGroupKey(rows.spec().shape());
        Execution<T> execution = Execution.read(rows.scope(), rows.spec(), operation, List.of(element));
        ElementCounts found = countElements(execution.selection(), element.collection());
        int[] numbers = IntStream.range(0, found.size()).toArray();
        if (byCount) {
            IntArrays.mergeSort(numbers, (left, right) -> Long.compare(found.count(right), found.count(left)));
        }
        Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
        for (int number : numbers) {
            counts.put(element.valueOf(found.element(number)), found.count(number));
        }
        execution.finish(counts.size(), new Arrangement(List.of(element), List.of()));
        return counts;
    }

    private static ElementCounts countElements(Selection<?> selection, Operand collection) {
        CellSource cells = selection.evaluator().cellsOf(collection);
        Version version = selection.plan().version();
        Runs rows = selection.runs();
        for (Index index : version.indexes()) {
            ElementLists lists =
                    index.key().column(0).equals(collection) && ElementCounts.prefersLists(rows, version.store())
                            ? index.elementLists(version.store())
                            : null;
            if (lists != null) {
                index.handle().uses().increment();
                return ElementCounts.of(rows, cells, lists, version.store());
            }
        }
        return ElementCounts.of(rows, cells);
    }

    public static <T> List<GroupValues> groups(GroupSpec<T> spec) {
        GroupOperands operands = new GroupOperands(spec);
        GroupValues.Heading heading = new GroupValues.Heading(spec.shape(), spec.keyTerms(), spec.results());
        List<Operand> columns = new ArrayList<>(spec.keys());
        heading.aggregates().forEach(term -> columns.add(operands.bind(term)));
        columns.add(operands.bind(AggregateTerm.COUNT));
        int keys = spec.keys().size();
        RowReader<Row> key = keys == 0 ? group -> Row.of(Map.of()) : RowView.readerOf(spec.namedKeys());
        List<GroupValues> groups = new ArrayList<>();
        forEachGroup(spec, keys == 0 ? "aggregate" : "groupBy", operands, columns, group -> {
            @Nullable Object[] results = new Object[heading.aggregates().size()];
            for (int i = 0; i < results.length; i++) {
                results[i] = valueOf(columns.get(keys + i), group, keys + i);
            }
            groups.add(
                    new GroupValues(heading, key.read(group), group.cell(columns.size() - 1), Arrays.asList(results)));
        });
        return groups;
    }

    /** Returns the groups as records. */
    public static <T, R> List<R> groups(GroupSpec<T> spec, Class<R> type) {
        GroupOperands operands = new GroupOperands(spec);
        RowView<R> view = recordsOf(spec, operands, type);
        List<R> groups = new ArrayList<>();
        forEachGroup(
                spec,
                "groupBy",
                operands,
                view.operands(),
                group -> groups.add(view.reader().read(group)));
        return Collections.unmodifiableList(groups);
    }

    static <R> RowView<R> recordsOf(GroupSpec<?> spec, GroupOperands operands, Class<R> type) {
        List<String> names = Lists.map(Lists.concat(spec.keyTerms(), spec.aggregates()), Term::name);
        return spec.shape().records(type, names, operands::bindColumns);
    }

    public static <T> QueryPlan explain(GroupSpec<T> spec) {
        GroupOperands operands = new GroupOperands(spec);
        spec.aggregates().forEach(operands::bind);
        bindHavingAndOrder(spec, operands);
        return Explanation.of(
                spec.rows().scope(), spec.rows().spec(), Lists.concat(spec.keys(), operands.aggregates()));
    }

    static WantedGroups bindHavingAndOrder(GroupSpec<?> spec, GroupOperands operands) {
        return new WantedGroups(
                Combination.of(true, Lists.map(spec.having(), operands::bind)),
                Lists.map(spec.order(), operands::bind),
                spec.window().end());
    }

    /** Passes on some columns of each group that the query keeps, in order. */
    private static <T> void forEachGroup(
            GroupSpec<T> spec,
            String operation,
            GroupOperands operands,
            List<Operand> columns,
            Consumer<RowCells> action) {
        WantedGroups choice = bindHavingAndOrder(spec, operands);
        List<Operand> ofGroups = new ArrayList<>(columns);
        choice.order().forEach(key -> ofGroups.add(key.operand()));
        choice.having().forEachOperand(ofGroups::add);
        Execution<T> execution = Execution.read(
                spec.rows().scope(),
                spec.rows().spec(),
                operation,
                Lists.concat(spec.keys(), operands.aggregates()),
                ofGroups);
        GroupTable groups = builderOf(execution.selection(), spec.keys(), operands.aggregates())
                .build(choice);
        int[] chosen = spec.window().slice(choice.inOrder(groups));
        long groupBytes = GROUP_BYTES + (long) RESULT_BYTES * columns.size();
        Limits.checkHeap(chosen.length * groupBytes, "groups", spec.shape().table());
        CellSource[] sources = Lists.map(columns, groups::cellsOf).toArray(new CellSource[0]);
        List<CellSource> fallible = new ArrayList<>(Arrays.asList(sources));
        fallible.removeIf(source -> !source.canOverflow());
        for (RowCells cells = new RowCells(sources, chosen, chosen.length); cells.hasNext(); ) {
            int group = cells.next().row();
            for (int i = 0; i < fallible.size(); i++) {
                fallible.get(i).check(group);
            }
            action.accept(cells);
        }
        execution.finish(chosen.length, new Arrangement(spec.keys(), choice.order()));
    }

    static GroupTableBuilder builderOf(Selection<?> rows, List<Operand> keys, List<AggregateOperand> aggregates) {
        for (Operand key : keys) {
            if (key instanceof Element element) {
                RepeatedRows repeated = RepeatedRows.of(rows.cursor(), rows.evaluator(), element);
                return new GroupTableBuilder(repeated, keys, aggregates, repeated.runs());
            }
        }
        return new GroupTableBuilder(rows.evaluator(), keys, aggregates, rows.runs());
    }

    private static @Nullable Object valueOf(Operand operand, RowCells group, int column) {
        return group.isNull(column)
                ? null
                : operand.codec().decode(group.source(column), group.row(), group.cell(column));
    }
}
