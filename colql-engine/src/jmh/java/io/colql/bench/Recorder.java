package io.colql.bench;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.doubles.DoubleList;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;

/** Takes the measurements of one engine at one size, in a JVM of their own, and saves them for the launcher. */
final class Recorder {
    private static final int CHECKED_CALLS = 3;
    private static final int ITERATION_MILLIS = 200;
    private static final int ROUNDS = 9;
    private static final int MOST_SHOTS = 7;
    private static final int SHOT_BUDGET_MILLIS = 2500;

    private final Engine engine;
    private final int rows;
    private final Options options;
    private final Map<Workload, Samples> samples = new LinkedHashMap<>();
    private final long start = System.nanoTime();

    private record Samples(Unit unit, DoubleList values, List<Double> answers) {}

    private Recorder(Engine engine, int rows, Options options) {
        this.engine = engine;
        this.rows = rows;
        this.options = options;
    }

    /** Takes a suite, an engine, a size and then the launcher's options. */
    public static void main(String[] arguments) throws IOException {
        Suite suite = Benchmarks.SUITES.stream()
                .filter(candidate -> candidate.name().equals(arguments[0]))
                .findFirst()
                .orElseThrow();
        Options options = Options.parse(List.of(arguments).subList(3, arguments.length));
        Recorder recorder = new Recorder(Engine.valueOf(arguments[1]), Integer.parseInt(arguments[2]), options);
        try {
            suite.measure(recorder);
        } finally {
            Files.write(
                    options.figures(suite, recorder.engine, recorder.rows),
                    recorder.samples.keySet().stream()
                            .map(recorder::figure)
                            .map(Figure::line)
                            .toList());
        }
    }

    Engine engine() {
        return engine;
    }

    int rows() {
        return rows;
    }

    Options options() {
        return options;
    }

    /** Returns whether any of these workloads is selected. */
    boolean wants(Workload... workloads) {
        return Arrays.stream(workloads).anyMatch(options::wantsWorkload);
    }

    /** One way to answer a question, and how many threads call it at once. */
    record Way(Workload workload, Operation operation, int threads) {
        Way(Workload workload, Operation operation) {
            this(workload, operation, 1);
        }
    }

    /** Keeps the first answers of some ways to answer one question, and times them in turn. */
    void time(List<Way> ways) {
        time(ways, options.paced(ITERATION_MILLIS));
    }

    void time(Workload workload, Operation operation, int iterationMillis) {
        if (wants(workload)) {
            time(List.of(new Way(workload, operation)), options.paced(iterationMillis));
        }
    }

    private void time(List<Way> ways, Duration iteration) {
        Map<Workload, double[]> answers = new HashMap<>();
        List<Way> quick = new ArrayList<>();
        for (Way way : ways) {
            double[] first = new double[CHECKED_CALLS];
            long fastest = Long.MAX_VALUE;
            for (int call = 0; call < CHECKED_CALLS; call++) {
                long began = System.nanoTime();
                first[call] = way.operation().run(call);
                fastest = Math.min(fastest, System.nanoTime() - began);
            }
            answers.put(way.workload(), first);
            if (fastest > Math.max(iteration.toNanos(), 100_000_000)) {
                repeat(
                        3,
                        () -> Turns.await(way.workload()),
                        shot -> clock(way.workload(), () -> way.operation().run(CHECKED_CALLS + shot)));
            } else {
                quick.add(way);
            }
        }
        timeRounds(quick, () -> {}, iteration);
        answers.forEach(this::answer);
    }

    /** Times a write, with a step before each iteration that is not timed. The caller supplies the answers. */
    void timeWrite(Workload workload, Runnable prepare, Operation write) {
        timeRounds(List.of(new Way(workload, write)), prepare, options.paced(ITERATION_MILLIS));
    }

    private void timeRounds(List<Way> ways, Runnable prepare, Duration iteration) {
        for (int round = 0; round < ROUNDS && !ways.isEmpty(); round++) {
            Turns.await(ways.get(0).workload());
            // The first warm-up is for the compiler, and the others for the caches.
            Duration warmUp = round == 0 ? iteration.multipliedBy(4) : iteration.dividedBy(4);
            for (Way way : ways) {
                double nanos = OperationBenchmark.time(way.operation(), prepare, way.threads(), warmUp, iteration);
                add(way.workload(), Unit.NANOSECONDS, nanos);
            }
        }
        ways.forEach(way -> showProgress(way.workload()));
    }

    /** Runs slow work at least once, and a few times if it is quick enough, each in a turn. It takes its own samples. */
    void repeatInTurns(Workload workload, IntConsumer shot) {
        repeat(MOST_SHOTS, () -> Turns.await(workload), shot);
    }

    /** Does the same within one turn. */
    void repeat(int mostShots, IntConsumer shot) {
        repeat(mostShots, () -> {}, shot);
    }

    private void repeat(int mostShots, Runnable beforeShot, IntConsumer shot) {
        Map<Workload, Integer> before = new HashMap<>();
        samples.forEach((workload, taken) -> before.put(workload, taken.values().size()));
        long budget = options.paced(SHOT_BUDGET_MILLIS).toNanos();
        for (int shots = 0; shots < mostShots && budget > 0; shots++) {
            beforeShot.run();
            long began = System.nanoTime();
            shot.accept(shots);
            budget -= System.nanoTime() - began;
        }
        samples.forEach((workload, taken) -> {
            if (taken.values().size() > before.getOrDefault(workload, 0)) {
                showProgress(workload);
            }
        });
    }

    /** Takes one sample of the time that some work takes, and returns the work's result. */
    double clock(Workload workload, DoubleSupplier work) {
        long began = System.nanoTime();
        double result = work.getAsDouble();
        add(workload, Unit.NANOSECONDS, (double) (System.nanoTime() - began));
        return result;
    }

    /** Takes one sample of the time that some work takes. */
    void clockRun(Workload workload, Runnable work) {
        clock(workload, () -> {
            work.run();
            return 0;
        });
    }

    /** Records a figure that is measured once. */
    void record(Workload workload, Unit unit, double value) {
        add(workload, unit, value);
        showProgress(workload);
    }

    /** Takes one sample. A workload's figure is the median of its samples. */
    void add(Workload workload, Unit unit, double value) {
        require(value >= 0, workload.id() + " not to be negative");
        samples.computeIfAbsent(workload, key -> new Samples(unit, new DoubleArrayList(), new ArrayList<>()))
                .values()
                .add(value);
    }

    /** Keeps a measured workload's answers, unless it has some: engines agree on the first shot, not on the last. */
    void answer(Workload workload, double... answers) {
        List<Double> kept = Objects.requireNonNull(samples.get(workload)).answers();
        if (kept.isEmpty()) {
            Arrays.stream(answers).forEach(kept::add);
        }
    }

    /** Stops the run if a workload did not do what its name says. */
    static void require(boolean condition, String expectation) {
        if (!condition) {
            throw new IllegalStateException("Expected " + expectation);
        }
    }

    /** Returns the bytes of live objects, after a full collection. */
    static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private Figure figure(Workload workload) {
        Samples taken = Objects.requireNonNull(samples.get(workload));
        double[] sorted = taken.values().doubleStream().sorted().toArray();
        // Of two middle samples the lower, since the first shot runs cold.
        return new Figure(engine, rows, workload, taken.unit(), sorted[(sorted.length - 1) / 2], taken.answers());
    }

    private void showProgress(Workload workload) {
        if (wants(workload)) {
            System.err.printf(
                    "%4d s  %-8s %-6s %-36s %s%n",
                    Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                    engine.id(),
                    Unit.rows(rows),
                    workload.id(),
                    figure(workload).text());
        }
    }
}
