package io.colql.bench;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times an {@link Operation} with JMH, in this JVM. A fork for each workload would have to load and index its rows
 * anew, which takes some engines minutes; {@link Benchmarks} forks once for each engine instead.
 */
@State(Scope.Thread)
public class OperationBenchmark {
    private static final AtomicLong FIRST_CALLS = new AtomicLong();

    private static volatile Operation current = call -> {
        throw new IllegalStateException("This benchmark runs only through io.colql.bench.Benchmarks");
    };
    private static volatile Runnable beforeIteration = () -> {};

    private final Operation operation = current;
    private long call = FIRST_CALLS.addAndGet(1L << 32);

    /** Returns one iteration's time for one call, in nanoseconds, with the threads' calls counted together. */
    static double time(Operation operation, Runnable prepare, int threads, Duration warmUp, Duration iteration) {
        current = operation;
        beforeIteration = prepare;
        var options = new OptionsBuilder()
                .include(OperationBenchmark.class.getName())
                .forks(0)
                .threads(threads)
                .mode(Mode.Throughput)
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(1)
                .warmupTime(TimeValue.nanoseconds(warmUp.toNanos()))
                .measurementIterations(1)
                .measurementTime(TimeValue.nanoseconds(iteration.toNanos()))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        try {
            return 1e9 / new Runner(options).runSingle().getPrimaryResult().getScore();
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        } finally {
            // Lets go of the operation's table, which would count in the next measurement of the heap.
            current = call -> 0;
            beforeIteration = () -> {};
        }
    }

    /** Does the work that is not timed. */
    @Setup(Level.Iteration)
    public void prepare() {
        beforeIteration.run();
    }

    /** Makes the next call. */
    @Benchmark
    public double call() {
        return operation.run(call++);
    }
}
