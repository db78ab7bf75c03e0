package io.colql.spring;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.UniqueIndex;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** A lookup of a random key in a bare table, and in the starter's table with its meters bound. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch"})
public class MetricsOverheadBenchmark {
    public enum Observer {
        NONE,
        /** What the engine spends on having any listener, which is mostly two readings of the clock. */
        EMPTY_LISTENER,
        METRICS
    }

    public enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    public record Sale(
            @UniqueIndex long id,
            int customerId,
            Instant placedAt,
            double amount,
            byte quantity,
            Status status,
            String country,
            boolean paid) {}

    @Param({"10000", "10000000"})
    public int rows;

    @Param
    public Observer observer;

    private final SplittableRandom random = new SplittableRandom(1);
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private AnnotationConfigApplicationContext context;
    private ColTable<Sale> sales;

    @Setup
    public void setUp() {
        context = new AnnotationConfigApplicationContext(ColqlAutoConfiguration.class);
        context.getBean(MeterBinder.class).bindTo(registry);
        sales = switch (observer) {
            case NONE -> ColTable.of(Sale.class);
            case EMPTY_LISTENER ->
                ColTable.builder(Sale.class).onQuery(info -> {}).build();
            case METRICS -> context.getBean(ColTableFactory.class).create(Sale.class);
        };
        Iterable<Sale> generated = LongStream.range(0, rows).mapToObj(this::sale)::iterator;
        sales.insertMany(generated);
    }

    private Sale sale(long id) {
        return new Sale(
                id,
                random.nextInt(100_000),
                Instant.ofEpochSecond(1_700_000_000 + id),
                random.nextInt(100_000) / 100.0,
                (byte) random.nextInt(10),
                Status.values()[random.nextInt(3)],
                random.nextBoolean() ? "DE" : "FR",
                random.nextBoolean());
    }

    @TearDown
    public void tearDown() {
        double timed = registry.find("colql.query.operations").functionTimers().stream()
                .mapToDouble(FunctionTimer::count)
                .sum();
        context.close();
        if ((observer == Observer.METRICS) != (timed > 0)) {
            throw new IllegalStateException("the meters counted " + timed + " lookups");
        }
    }

    @Benchmark
    public Optional<Sale> findBy() {
        return sales.findBy(col(Sale::id), random.nextLong(rows));
    }
}
