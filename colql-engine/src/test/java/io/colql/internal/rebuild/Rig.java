package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.IndexDiagnostics;
import io.colql.IndexEvent;
import io.colql.IndexingPolicy;
import io.colql.MutableTable;
import io.colql.NumberColumn;
import io.colql.Query;
import io.colql.QueryInfo;
import io.colql.SchedulerDecision;
import io.colql.UniqueIndex;
import io.colql.internal.index.Stage;
import io.colql.internal.index.ordered.OrderedIndex;
import io.colql.internal.table.Invariants;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Version;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A table above its background threshold, with fresh indexes, a manual executor and a manual clock. */
final class Rig {
    record Order(@UniqueIndex long id, Integer amount, int customer, String note) {}

    static final int ROWS = 2_000;
    static final String SORTED = "sorted:amount";
    static final String EQUALITY = "equality:customer";
    static final NumberColumn<Order, Long, Long> ID = col(Order::id);
    static final NumberColumn<Order, Integer, Long> AMOUNT = col(Order::amount);
    static final NumberColumn<Order, Integer, Long> CUSTOMER = col(Order::customer);
    static final IndexingPolicy POLICY = IndexingPolicy.defaults().withBackgroundThresholdRows(ROWS / 2);

    final ManualExecutor executor = new ManualExecutor();
    final ManualClock clock = new ManualClock();
    final List<IndexEvent> events = new CopyOnWriteArrayList<>();
    final ColTable<Order> table;
    private final Map<Thread, QueryInfo> lastQueries = new ConcurrentHashMap<>();

    Rig() {
        this(POLICY);
    }

    Rig(IndexingPolicy policy) {
        this(builder -> builder.indexing(policy));
    }

    Rig(UnaryOperator<ColTable.Builder<Order>> settings) {
        table = settings.apply(ColTable.builder(Order.class)
                        .name("orders")
                        .sortedIndex("amount")
                        .equalityIndex("customer")
                        .indexing(POLICY)
                        .executor(executor)
                        .clock(clock))
                .onIndexEvent(events::add)
                .onQuery(info -> lastQueries.put(Thread.currentThread(), info))
                .build();
        table.replaceAll(orders(0, ROWS));
        events.clear();
    }

    /** Each amount below {@link #ROWS} comes once in that many ids, and each customer four times. */
    static List<Order> orders(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> new Order(id, id * 7 % ROWS, id % (ROWS / 4), "note"))
                .toList();
    }

    /** Returns a query that the sorted index serves best, and that ten rows match at first. */
    Query<Order> range() {
        return table.where(AMOUNT.between(100, 109));
    }

    QueryInfo queryRange() {
        return run(range(), order -> order.amount() != null && order.amount() >= 100 && order.amount() <= 109);
    }

    QueryInfo queryCustomer() {
        return run(table.where(CUSTOMER.eq(7)), order -> order.customer() == 7);
    }

    private QueryInfo run(Query<Order> query, Predicate<Order> same) {
        List<Order> scanned = table.query().filter(same).list();
        assertThat(query.list()).isEqualTo(scanned);
        return lastQuery();
    }

    QueryInfo lastQuery() {
        return lastQueries.get(Thread.currentThread());
    }

    /** Moves one row into the {@linkplain #range() range} and to the customer that is asked for. */
    void smallWrite(long id) {
        table.updateBy(ID, id, AMOUNT.to(105), CUSTOMER.to(7));
    }

    /** Changes half of the amounts, which is more than a change log holds. */
    static void largeWrite(MutableTable<Order> target) {
        target.where(ID.lt(ROWS / 2))
                .update(order -> new Order(order.id(), order.amount() + 3, order.customer(), order.note()));
    }

    /** Leaves the sorted index with a queued job that merges one change into its build. */
    void queueIncrementalJob() {
        smallWrite(1);
        assertThat(queryRange().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
    }

    /** Leaves the sorted index without a build, and with a queued job that sorts every row. */
    void queueFullJob() {
        largeWrite(table);
        assertThat(queryRange().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
    }

    IndexDiagnostics sorted() {
        return table.diagnostics().index(SORTED).orElseThrow();
    }

    static OrderedIndex sortedIndexIn(Version version) {
        return (OrderedIndex) version.indexes().stream()
                .filter(index -> index.handle().name().equals(SORTED))
                .findFirst()
                .orElseThrow();
    }

    IndexDiagnostics equality() {
        return table.diagnostics().index(EQUALITY).orElseThrow();
    }

    /** Returns the sorted index's events since the last call, each as its type and the state that it left. */
    List<String> takeEvents() {
        List<String> taken = events.stream()
                .filter(event -> event.index().equals(SORTED))
                .map(event -> event.type() + " " + event.state())
                .toList();
        events.clear();
        return taken;
    }

    void inject(Faults faults) {
        TableAccess.of(table).rebuilder().injectFaults(faults);
    }

    /** Runs an action at the start of each task of the jobs that begin from now on. */
    void beforeEachTask(Consumer<Stage.Phase> action) {
        inject(new Faults() {
            @Override
            public void beforeTask(Stage.Phase phase) {
                action.accept(phase);
            }
        });
    }

    void makeTasksTake(Duration time) {
        beforeEachTask(phase -> clock.advance(time));
    }

    void makeTasksThrow() {
        beforeEachTask(phase -> {
            throw new IllegalStateException("broken task");
        });
    }

    void mendTasks() {
        inject(new Faults() {});
    }

    /** Runs the executor dry, checking the table after each task. */
    void finishJobs() {
        while (executor.runNext()) {
            verify();
        }
    }

    /** Compares indexed reads with a scan. It reads from inside a write, so that it asks for no rebuild. */
    void verify() {
        if (TableAccess.of(table).writer().mayAskForRebuilds()) {
            table.write(transaction -> verify());
            return;
        }
        Invariants.check(table);
        List<Order> all = table.query().list();
        queryRange();
        queryCustomer();
        assertMatches(all, AMOUNT.isNull(), order -> order.amount() == null);
        assertMatches(all, AMOUNT.lt(12), order -> order.amount() != null && order.amount() < 12);
        Comparator<Integer> descending = Comparator.nullsLast(Comparator.reverseOrder());
        assertThat(table.query().orderBy(AMOUNT.desc()).limit(30).list())
                .isEqualTo(all.stream()
                        .sorted(Comparator.comparing(Order::amount, descending))
                        .limit(30)
                        .toList());
    }

    private void assertMatches(List<Order> all, Condition<Order> condition, Predicate<Order> same) {
        List<Order> expected = all.stream().filter(same).toList();
        assertThat(table.where(condition).list()).isEqualTo(expected);
        assertThat(table.where(condition).count()).isEqualTo(expected.size());
    }
}
