package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.Query;
import io.colql.Subscription;
import io.colql.TableDiagnostics;
import io.colql.bench.ColqlTotals.Buyer;
import io.colql.bench.ColqlTotals.Sale;
import io.colql.bench.LiveTotals.View;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * Times views and watches. The arguments are the number of rows, and any of {@code views}, {@code peer}, {@code lookup},
 * {@code watches} and {@code heap}. The peer is Deephaven, which only the Maven profile {@code deephaven} has.
 */
public final class ViewsBenchmark {
    private static final int LARGEST_AMOUNT = 100_000;
    private static final int ROUNDS = 9;

    private final int size;
    private SplittableRandom random = new SplittableRandom(1);

    private ViewsBenchmark(int size) {
        this.size = size;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, InterruptedException {
        ViewsBenchmark benchmark = new ViewsBenchmark(Integer.parseInt(arguments[0]));
        for (String part : List.of(arguments).subList(1, arguments.length)) {
            switch (part) {
                case "views", "peer" -> benchmark.views(part.equals("peer"));
                case "lookup" -> benchmark.lookedUpRows();
                case "watches" -> benchmark.watches();
                case "heap" -> benchmark.heap();
                default -> throw new IllegalArgumentException(part);
            }
        }
        System.exit(0);
    }

    private void views(boolean withPeer) throws ReflectiveOperationException {
        System.setProperty("Configuration.rootFile", "dh-defaults.prop");
        System.setProperty("deephaven.dataDir", System.getProperty("java.io.tmpdir"));
        for (View view : View.values()) {
            long answer = time(new ColqlTotals(), view);
            if (withPeer) {
                Object peer = Class.forName("io.colql.bench.DeephavenTotals")
                        .getDeclaredConstructor()
                        .newInstance();
                if (time((LiveTotals) peer, view) != answer) {
                    throw new IllegalStateException("The answers differ for " + view);
                }
            }
        }
    }

    private <E extends LiveTotals> E loaded(E engine) {
        random = new SplittableRandom(1);
        engine.load(
                random.longs(size, 0, size / LiveTotals.SALES_EACH).toArray(),
                random.longs(size, 0, LARGEST_AMOUNT).toArray());
        System.gc();
        return engine;
    }

    private long time(LiveTotals engine, View view) {
        loaded(engine);
        double first = micros(1, () -> engine.start(view));
        double one = medianMicros(10_000, () -> change(engine, 1));
        double thousand = medianMicros(100, () -> change(engine, 1000));
        System.out.printf(
                "%-16s %-28s first %6.0f ms, one change %6.1f us, 1,000 changes %6.0f us%n",
                engine.getClass().getSimpleName(), view, first / 1000, one, thousand);
        return engine.checksum();
    }

    private void change(LiveTotals engine, int count) {
        int[] rows = new int[count];
        long[] amounts = new long[count];
        for (int i = 0; i < count; i++) {
            rows[i] = random.nextInt(size);
            amounts[i] = random.nextInt(LARGEST_AMOUNT);
        }
        engine.change(rows, amounts);
    }

    private static double micros(int times, Runnable work) {
        long start = System.nanoTime();
        for (int i = 0; i < times; i++) {
            work.run();
        }
        return (double) (System.nanoTime() - start) / 1000 / times;
    }

    private static double medianMicros(int times, Runnable work) {
        return DoubleStream.generate(() -> micros(times, work))
                .limit(ROUNDS)
                .sorted()
                .toArray()[ROUNDS / 2];
    }

    /** Moves a buyer to another country, who has the usual number of sales or many more. */
    private void lookedUpRows() {
        ColqlTotals engine = loaded(new ColqlTotals());
        engine.sales.where(col(Sale::id).lt(2000L)).update(col(Sale::buyer).to(1L));
        engine.sales
                .where(col(Sale::id).between(2000L, 21_999L))
                .update(col(Sale::buyer).to(2L));
        engine.start(View.SUM_BY_COUNTRY);
        for (long buyer = 0; buyer < 3; buyer++) {
            long id = buyer;
            long rows = engine.sales.where(col(Sale::buyer).eq(id)).count();
            double time = medianMicros(
                    (int) (200_000 / rows), () -> engine.buyers.upsert(new Buyer(id, random.nextInt(1000))));
            System.out.printf("A change to a row that %,d rows look up: %.0f us%n", rows, time);
        }
    }

    private void watches() throws InterruptedException {
        ColqlTotals engine = loaded(new ColqlTotals());
        engine.sales.createIndex("buyer");
        watch(
                "one plain watch",
                engine,
                List.of(engine.sales.where(col(Sale::amount).gte(LARGEST_AMOUNT / 2L))));
        watch(
                "10,000 watches of one buyer each",
                engine,
                LongStream.range(0, 10_000)
                        .mapToObj(id -> engine.sales.where(col(Sale::buyer).eq(id)))
                        .toList());
        watch(
                "a watched top ten",
                engine,
                List.of(engine.sales.query().orderBy(col(Sale::amount).desc()).limit(10)));
    }

    /** A round ends once the listeners have heard of all its commits. */
    private void watch(String name, ColqlTotals engine, List<Query<Sale>> queries) throws InterruptedException {
        AtomicInteger waiting = new AtomicInteger();
        ExecutorService threads = Executors.newFixedThreadPool(2);
        Executor counted = task -> {
            waiting.incrementAndGet();
            threads.execute(() -> {
                task.run();
                waiting.decrementAndGet();
            });
        };
        List<Subscription> watches = queries.stream()
                .map(query -> query.watch(counted, changes -> {}))
                .toList();
        int commits = 30_000;
        double round = medianMicros(1, () -> {
            micros(commits, () -> change(engine, 1));
            while (waiting.get() > 0) {
                Thread.onSpinWait();
            }
        });
        System.out.printf("Commits a second with %s: %,.0f%n", name, commits * 1e6 / round);
        watches.forEach(Subscription::close);
        threads.shutdown();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }

    private void heap() {
        ColqlTotals engine = loaded(new ColqlTotals());
        engine.start(View.SUM_BY_BUYER_OF_LARGE_SALES);
        for (int millions = 0; millions <= 20; millions += 5) {
            micros(millions == 0 ? 0 : 5000, () -> change(engine, 1000));
            System.gc();
            TableDiagnostics view = Objects.requireNonNull(engine.view).diagnostics();
            long bytes = view.dataBytes()
                    + view.indexBytes()
                    + Objects.requireNonNull(view.view()).stateBytes();
            long used =
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
            System.out.printf(
                    "After %dM changes: the view %.1f MB, the heap %.1f MB%n", millions, bytes / 1e6, used / 1e6);
        }
    }
}
