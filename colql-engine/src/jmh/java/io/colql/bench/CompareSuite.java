package io.colql.bench;

import static io.colql.bench.OrderWorkloads.ASSIGN;
import static io.colql.bench.OrderWorkloads.ASSIGN_PLAIN;
import static io.colql.bench.OrderWorkloads.BYTES_INDEXED;
import static io.colql.bench.OrderWorkloads.BYTES_PLAIN;
import static io.colql.bench.OrderWorkloads.COUNT;
import static io.colql.bench.OrderWorkloads.EQUALITY;
import static io.colql.bench.OrderWorkloads.GROUP;
import static io.colql.bench.OrderWorkloads.LOAD;
import static io.colql.bench.OrderWorkloads.LOOKUP;
import static io.colql.bench.OrderWorkloads.LOOKUP_TWO;
import static io.colql.bench.OrderWorkloads.RANGE;
import static io.colql.bench.OrderWorkloads.REPRICE;
import static io.colql.bench.OrderWorkloads.REPRICE_PLAIN;
import static io.colql.bench.OrderWorkloads.SUM;
import static io.colql.bench.OrderWorkloads.TOP;
import static io.colql.bench.OrderWorkloads.TOP_INDEXED;
import static io.colql.bench.OrderWorkloads.UPDATE_ONE;
import static io.colql.bench.OrderWorkloads.onOneThread;

import io.colql.ColTable;
import java.util.HexFormat;
import java.util.List;

/** ColQL beside DuckDB, CQEngine and a list with maps, on generated orders. */
final class CompareSuite implements Suite {
    private static final int STRING_LENGTH = 21;
    private static final Workload BYTES_STRINGS =
            new Workload("bytes-strings", "Bytes a row, all-different strings of " + STRING_LENGTH + " bytes");

    record Text(String text) {}

    @Override
    public String name() {
        return "compare";
    }

    @Override
    public String title(Options options) {
        return "ColQL and its peers; scans and sorted builds use two threads unless stated";
    }

    @Override
    public List<Engine> engines() {
        return List.of(Engine.COLQL, Engine.DUCKDB, Engine.CQENGINE, Engine.LIST);
    }

    @Override
    public void measure(Recorder recorder) {
        switch (recorder.engine()) {
            case COLQL -> colql(recorder);
            case DUCKDB -> duckDb(recorder);
            case CQENGINE -> cqEngine(recorder);
            case LIST -> list(recorder);
            default -> throw new IllegalArgumentException("Not an engine of this suite: " + recorder.engine());
        }
    }

    private static void colql(Recorder recorder) {
        OrderWorkloads orders = new OrderWorkloads(recorder, () -> new ColqlStore(2));
        orders.load();
        OrderWorkloads oneThread = new OrderWorkloads(recorder, () -> new ColqlStore(1));
        orders.scans(oneThread);
        oneThread.drop();
        OrderWorkloads irregular = new OrderWorkloads(recorder, IrregularStore::new);
        orders.indexedReads(irregular);
        irregular.drop();
        orders.reprice();
        orders.updateOne();
        orders.assign();
        orders.drop();
        orders.repriceRows();
        orders.plainWrites();
        new SortedBuilds(recorder).colql();
        strings(recorder);
    }

    private static void duckDb(Recorder recorder) {
        OrderWorkloads orders = new OrderWorkloads(recorder, DuckDbStore::new);
        orders.load();
        orders.scans(null);
        orders.plainWrites();
        indexed(orders);
        orders.drop();
        new SortedBuilds(recorder).duckDb();
    }

    private static void cqEngine(Recorder recorder) {
        OrderWorkloads orders = new OrderWorkloads(recorder, CqEngineStore::new);
        orders.load();
        orders.scans(null);
        indexed(orders);
    }

    private static void list(Recorder recorder) {
        OrderWorkloads orders = new OrderWorkloads(recorder, ListStore::new);
        orders.load();
        orders.read(
                onOneThread(COUNT),
                calls -> call -> (double) ((ListStore) calls.store()).countOnOneThread(OrderCalls.filter(call)));
        orders.scans(null);
        indexed(orders);
        orders.drop();
        new SortedBuilds(recorder).fastutil();
    }

    private static void indexed(OrderWorkloads orders) {
        orders.indexedReads(null);
        orders.reprice();
        orders.updateOne();
    }

    private static void strings(Recorder recorder) {
        if (recorder.wants(BYTES_STRINGS)) {
            ColTable<Text> table = ColTable.of(Text.class);
            long empty = Recorder.liveHeap();
            table.insertMany(Generated.list(
                    recorder.rows(), row -> new Text("user-" + HexFormat.of().toHexDigits(Generated.bits(0, row)))));
            long full = Recorder.liveHeap();
            recorder.record(BYTES_STRINGS, Unit.BYTES, (double) (full - empty) / table.size());
        }
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            for (Workload scan : List.of(COUNT, SUM)) {
                targets.faster(rows, onOneThread(scan), 2, Engine.DUCKDB, scan);
                targets.faster(rows, scan, 3.5, Engine.DUCKDB, scan);
            }
            for (Workload scan : List.of(GROUP, TOP)) {
                targets.faster(rows, onOneThread(scan), 1.5, Engine.DUCKDB, scan);
                targets.faster(rows, scan, 2.5, Engine.DUCKDB, scan);
            }
            targets.faster(rows, LOOKUP, 1, Engine.CQENGINE, LOOKUP);
            targets.faster(rows, EQUALITY, 1, Engine.CQENGINE, EQUALITY);
            targets.faster(rows, RANGE, 2, Engine.CQENGINE, RANGE);
            targets.faster(rows, TOP_INDEXED, 2, Engine.CQENGINE, TOP_INDEXED);
            targets.faster(rows, UPDATE_ONE, 2, Engine.CQENGINE, UPDATE_ONE);
            targets.faster(rows, REPRICE, 1, Engine.DUCKDB, REPRICE_PLAIN);
            targets.faster(rows, ASSIGN, 1, Engine.DUCKDB, ASSIGN_PLAIN);
            for (SortedBuilds.Keys keys : SortedBuilds.Keys.values()) {
                targets.faster(rows, keys.workload(), 10, Engine.DUCKDB, keys.workload());
            }
            targets.faster(rows, LOAD, 1, Engine.CQENGINE, LOAD);
            targets.faster(rows, LOOKUP_TWO, 1.8, Engine.COLQL, LOOKUP);
            targets.faster(rows, onOneThread(COUNT), 3, Engine.LIST, onOneThread(COUNT));
            targets.faster(rows, SortedBuilds.ONE_THREAD, 4, Engine.LIST, SortedBuilds.RADIX_SORT);
            targets.atMost(rows, BYTES_PLAIN, 32);
            targets.atMost(rows, BYTES_INDEXED, 52);
            targets.atMost(rows, BYTES_STRINGS, STRING_LENGTH + 16);
        }
    }
}
