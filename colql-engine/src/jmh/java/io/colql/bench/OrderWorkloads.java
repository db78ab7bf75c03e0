package io.colql.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures one engine on the orders. It loads them, and builds each index, only when a workload needs that. */
final class OrderWorkloads {
    static final Workload LOAD = new Workload("load", "Load, no indexes");
    static final Workload BYTES_PLAIN = new Workload("bytes-plain", "Bytes a row, plain");
    static final Workload BYTES_INDEXED = new Workload("bytes-indexed", "Bytes a row, three indexes");
    static final Workload COUNT = new Workload("count", "Filtered count");
    static final Workload SUM = new Workload("sum", "Filtered sum");
    static final Workload GROUP = new Workload("group", "Count and sum by country");
    static final Workload TOP = new Workload("top", "Top 10, no index");
    static final Workload INDEX_UNIQUE = new Workload("index-unique", "Build the unique index");
    static final Workload INDEX_EQUALITY = new Workload("index-equality", "Build the equality index");
    static final Workload INDEX_SORTED = new Workload("index-sorted", "Build the sorted index");
    static final Workload LOOKUP = new Workload("lookup", "Key lookup");
    static final Workload LOOKUP_TWO = LOOKUP.variant("2", "two threads");
    static final Workload EQUALITY = new Workload("equality", "Equality, 20 rows");
    static final Workload RANGE = new Workload("range", "Range, 100 rows");
    static final Workload TOP_INDEXED = new Workload("top-indexed", "Top 10 by sorted index");
    static final Workload UPDATE_ONE = new Workload("update-one", "Update one amount by key");
    static final Workload REPRICE = new Workload("reprice", "Update 10% of amounts by formula");
    static final Workload REPRICE_PLAIN = REPRICE.variant("plain", "no indexes");
    static final Workload REPRICE_ROWS = REPRICE.variant("rows", "no indexes, by a function of the whole row");
    static final Workload FIRST_RANGE = new Workload("first-range", "First range query after a 10% update");
    static final Workload ASSIGN = new Workload("assign", "Update 10% of amounts to one value");
    static final Workload ASSIGN_PLAIN = ASSIGN.variant("plain", "no indexes");
    static final List<Workload> SCANS = List.of(COUNT, SUM, GROUP, TOP);

    private final Recorder recorder;
    private final Supplier<OrderStore> emptyStores;
    private final int rows;
    private final Set<OrderIndex> indexes = EnumSet.noneOf(OrderIndex.class);
    private @Nullable OrderStore loaded;
    private long plainBytes;

    OrderWorkloads(Recorder recorder, Supplier<OrderStore> emptyStores) {
        this.recorder = recorder;
        this.emptyStores = emptyStores;
        this.rows = recorder.rows();
    }

    static Workload onOneThread(Workload scan) {
        return scan.variant("1", "one thread");
    }

    static Workload irregular(Workload workload) {
        return workload.variant("irregular", "random ids and nanoseconds");
    }

    void load() {
        if (recorder.wants(LOAD)) {
            recorder.repeatInTurns(
                    LOAD, shot -> reload(store -> recorder.clockRun(LOAD, () -> store.load(Order.generate(rows)))));
        }
        if (recorder.wants(BYTES_PLAIN)) {
            calls();
            recorder.record(BYTES_PLAIN, Unit.BYTES, (double) plainBytes / rows);
        }
    }

    /** Runs the scans, which must come before any index; and beside each, its twin in a one-thread store, if any. */
    void scans(@Nullable OrderWorkloads oneThread) {
        Map<Workload, Function<OrderCalls, Operation>> operations = Map.of(
                COUNT, calls -> calls::count,
                SUM, calls -> calls::sum,
                GROUP, calls -> call -> calls.group(),
                TOP, calls -> calls::top);
        for (Workload scan : SCANS) {
            Function<OrderCalls, Operation> operation = Objects.requireNonNull(operations.get(scan));
            List<Recorder.Way> ways = way(scan, operation, 1);
            if (oneThread != null) {
                ways.addAll(oneThread.way(onOneThread(scan), operation, 1));
            }
            recorder.time(ways);
        }
    }

    /** Runs the reads that use an index; and beside the first three, their twins on irregular orders, if any. */
    void indexedReads(@Nullable OrderWorkloads irregular) {
        boolean all = recorder.wants(BYTES_INDEXED);
        // Measured anew, to leave out what the harness has come to hold since the load.
        long before = all ? calls().store().usedBytes() : 0;
        if (all || recorder.wants(INDEX_UNIQUE, LOOKUP, LOOKUP_TWO)) {
            index(OrderIndex.UNIQUE);
        }
        if (all || recorder.wants(INDEX_EQUALITY, EQUALITY)) {
            index(OrderIndex.EQUALITY);
        }
        if (all || recorder.wants(INDEX_SORTED, RANGE, TOP_INDEXED)) {
            index(OrderIndex.SORTED);
        }
        if (all) {
            long indexBytes = calls().store().usedBytes() - before;
            recorder.record(BYTES_INDEXED, Unit.BYTES, (double) (plainBytes + indexBytes) / rows);
        }
        List<Recorder.Way> lookups = way(LOOKUP, calls -> calls::lookup, 1);
        // Threads cannot share a JDBC statement.
        if (recorder.engine() != Engine.DUCKDB) {
            lookups.addAll(way(LOOKUP_TWO, calls -> calls::lookup, 2));
        }
        timeBeside(lookups, irregular, LOOKUP, calls -> calls::lookup);
        timeBeside(way(EQUALITY, calls -> calls::equality, 1), irregular, EQUALITY, calls -> calls::equality);
        timeBeside(way(RANGE, calls -> calls::range, 1), irregular, RANGE, calls -> calls::range);
        read(TOP_INDEXED, calls -> calls::top);
    }

    private void timeBeside(
            List<Recorder.Way> ways,
            @Nullable OrderWorkloads irregular,
            Workload workload,
            Function<OrderCalls, Operation> operation) {
        if (irregular != null) {
            ways.addAll(irregular.irregularWay(workload, operation));
        }
        recorder.time(ways);
    }

    /** Returns a list with the way, if it is selected, in a store of irregular orders that has all its indexes. */
    List<Recorder.Way> irregularWay(Workload workload, Function<OrderCalls, Operation> operation) {
        if (loaded == null && recorder.wants(irregular(workload), irregular(BYTES_INDEXED))) {
            OrderStore store = calls().store();
            long before = store.usedBytes();
            Arrays.stream(OrderIndex.values()).forEach(store::createIndex);
            long bytes = plainBytes + store.usedBytes() - before;
            recorder.record(irregular(BYTES_PLAIN), Unit.BYTES, (double) plainBytes / rows);
            recorder.record(irregular(BYTES_INDEXED), Unit.BYTES, (double) bytes / rows);
        }
        return way(irregular(workload), operation, 1);
    }

    /** Must be the first write, for its answers to be the same in every engine. */
    void reprice() {
        if (recorder.wants(REPRICE, FIRST_RANGE)) {
            OrderCalls calls = fullyIndexed();
            recorder.repeatInTurns(REPRICE, shot -> {
                calls.store().settle();
                double changed = recorder.clock(REPRICE, () -> calls.reprice(shot));
                double found = recorder.clock(FIRST_RANGE, () -> calls.range(shot));
                recorder.answer(REPRICE, changed, found);
                recorder.answer(FIRST_RANGE, found);
            });
        }
    }

    /** Each iteration starts on fresh indexes, so that an engine pays for keeping track of the changes. */
    void updateOne() {
        if (recorder.wants(UPDATE_ONE)) {
            OrderCalls calls = fullyIndexed();
            recorder.timeWrite(UPDATE_ONE, calls.store()::settle, calls::updateOne);
            calls.updateOne(0);
            recorder.answer(UPDATE_ONE, calls.readBack(0));
        }
    }

    void assign() {
        if (recorder.wants(ASSIGN)) {
            assign(ASSIGN, fullyIndexed());
        }
    }

    private void assign(Workload workload, OrderCalls calls) {
        recorder.repeatInTurns(workload, shot -> {
            calls.store().settle();
            recorder.answer(workload, recorder.clock(workload, () -> calls.assign(shot)));
        });
    }

    /** Runs the large updates on rows that have no index and were not written to, and then drops those rows. */
    void plainWrites() {
        repricePlain(REPRICE_PLAIN, calls -> calls::reprice);
        if (recorder.wants(ASSIGN_PLAIN)) {
            assign(ASSIGN_PLAIN, calls());
        }
        if (recorder.wants(REPRICE_PLAIN, ASSIGN_PLAIN)) {
            drop();
        }
    }

    /** Reprices ColQL's rows, which must be as for {@link #plainWrites}, by a function of each; and then drops them. */
    void repriceRows() {
        repricePlain(REPRICE_ROWS, calls -> calls::repriceRows);
        drop();
    }

    private void repricePlain(Workload workload, Function<OrderCalls, Operation> write) {
        if (recorder.wants(workload)) {
            OrderCalls calls = calls();
            Operation operation = write.apply(calls);
            recorder.repeatInTurns(workload, shot -> {
                double changed = recorder.clock(workload, () -> operation.run(shot));
                recorder.answer(workload, changed, calls.range(shot));
            });
        }
    }

    void read(Workload workload, Function<OrderCalls, Operation> operation) {
        recorder.time(way(workload, operation, 1));
    }

    /** Returns a list with the way, if it is selected. */
    private List<Recorder.Way> way(Workload workload, Function<OrderCalls, Operation> operation, int threads) {
        List<Recorder.Way> ways = new ArrayList<>();
        if (recorder.wants(workload)) {
            ways.add(new Recorder.Way(workload, operation.apply(calls()), threads));
        }
        return ways;
    }

    void drop() {
        if (loaded != null) {
            // A rebuild under way would keep the rows alive into the next measurement of the heap.
            loaded.settle();
            loaded.close();
        }
        loaded = null;
        indexes.clear();
    }

    private void reload(Consumer<OrderStore> load) {
        drop();
        OrderStore store = emptyStores.get();
        long empty = store.usedBytes();
        load.accept(store);
        plainBytes = store.usedBytes() - empty;
        loaded = store;
    }

    private OrderCalls calls() {
        if (loaded == null) {
            reload(store -> store.load(Order.generate(rows)));
        }
        return new OrderCalls(Objects.requireNonNull(loaded), rows);
    }

    private OrderCalls fullyIndexed() {
        Arrays.stream(OrderIndex.values()).forEach(this::index);
        return calls();
    }

    private void index(OrderIndex kind) {
        OrderStore store = calls().store();
        if (indexes.add(kind)) {
            Workload workload = switch (kind) {
                case UNIQUE -> INDEX_UNIQUE;
                case EQUALITY -> INDEX_EQUALITY;
                case SORTED -> INDEX_SORTED;
            };
            // The peers take so long over an index that one cold shot is fair to them.
            if (store instanceof ColqlStore colql && recorder.wants(workload)) {
                recorder.repeatInTurns(workload, shot -> {
                    colql.dropIndex(kind);
                    recorder.clockRun(workload, () -> store.createIndex(kind));
                });
            } else {
                recorder.repeat(1, shot -> recorder.clockRun(workload, () -> store.createIndex(kind)));
            }
        }
    }
}
