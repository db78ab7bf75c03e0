package io.colql.bench;

import static io.deephaven.api.agg.Aggregation.AggCount;
import static io.deephaven.api.agg.Aggregation.AggMax;
import static io.deephaven.api.agg.Aggregation.AggSum;

import io.deephaven.engine.context.ExecutionContext;
import io.deephaven.engine.liveness.LivenessScope;
import io.deephaven.engine.liveness.LivenessScopeStack;
import io.deephaven.engine.rowset.RowSetBuilderRandom;
import io.deephaven.engine.rowset.RowSetFactory;
import io.deephaven.engine.rowset.RowSetShiftData;
import io.deephaven.engine.table.Table;
import io.deephaven.engine.table.impl.QueryTable;
import io.deephaven.engine.table.impl.TableUpdateImpl;
import io.deephaven.engine.table.impl.sources.LongArraySource;
import io.deephaven.engine.updategraph.OperationInitializer;
import io.deephaven.engine.updategraph.impl.EventDrivenUpdateGraph;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntToLongFunction;

/** Deephaven in this process, over bare arrays. Each commit is one cycle of its update graph. */
@SuppressWarnings({"NullAway", "MustBeClosedChecker"})
final class DeephavenTotals implements LiveTotals {
    private final EventDrivenUpdateGraph graph =
            EventDrivenUpdateGraph.newBuilder(UUID.randomUUID().toString()).build();
    private final Runnable source = this::apply;
    private LongArraySource amountCells;
    private QueryTable sales;
    private QueryTable buyers;
    private Table view;
    private int[] rows = {};
    private long[] amounts = {};

    DeephavenTotals() {
        ExecutionContext.newBuilder()
                .newQueryLibrary()
                .newQueryScope()
                .setOperationInitializer(OperationInitializer.NON_PARALLELIZABLE)
                .setUpdateGraph(graph)
                .build()
                .open();
        LivenessScopeStack.push(new LivenessScope());
    }

    @Override
    public void load(long[] buyerIds, long[] values) {
        amountCells = cells(values.length, row -> values[row]);
        sales = table(
                values.length, Map.of("buyer", cells(values.length, row -> buyerIds[row]), "amount", amountCells));
        int count = values.length / SALES_EACH;
        buyers = table(count, Map.of("buyer", cells(count, id -> id), "country", cells(count, id -> id % COUNTRIES)));
        graph.addSource(source);
    }

    private static LongArraySource cells(int count, IntToLongFunction values) {
        LongArraySource cells = new LongArraySource();
        cells.ensureCapacity(count);
        for (int row = 0; row < count; row++) {
            cells.set(row, values.applyAsLong(row));
        }
        cells.startTrackingPrevValues();
        return cells;
    }

    private static QueryTable table(int count, Map<String, LongArraySource> columns) {
        QueryTable table = new QueryTable(RowSetFactory.flat(count).toTracking(), columns);
        table.setRefreshing(true);
        return table;
    }

    @Override
    public void start(View kind) {
        var totals = List.of(AggCount("count"), AggSum("sum=amount"));
        view = graph.sharedLock().computeLocked(() -> switch (kind) {
            case NONE -> null;
            case COUNT_AND_SUM_BY_BUYER -> sales.aggBy(totals, "buyer");
            case SUM_AND_LARGEST_BY_BUYER ->
                sales.aggBy(List.of(totals.get(0), totals.get(1), AggMax("max=amount")), "buyer");
            case SUM_BY_COUNTRY -> sales.naturalJoin(buyers, "buyer", "country").aggBy(totals, "country");
            case SUM_BY_BUYER_OF_LARGE_SALES -> sales.where("amount >= 50000").aggBy(totals, "buyer");
        });
    }

    @Override
    public void change(int[] changedRows, long[] values) {
        rows = changedRows;
        amounts = values;
        graph.requestRefresh();
    }

    private void apply() {
        RowSetBuilderRandom changed = RowSetFactory.builderRandom();
        for (int i = 0; i < rows.length; i++) {
            amountCells.set(rows[i], amounts[i]);
            changed.addKey(rows[i]);
        }
        sales.notifyListeners(new TableUpdateImpl(
                RowSetFactory.empty(),
                RowSetFactory.empty(),
                changed.build(),
                RowSetShiftData.EMPTY,
                sales.newModifiedColumnSet("amount")));
    }

    @Override
    public long checksum() {
        long[] sum = {0};
        if (view != null) {
            view.getColumnSources()
                    .forEach(column -> view.getRowSet().forAllRowKeys(row -> sum[0] += column.getLong(row)));
        }
        return sum[0];
    }
}
