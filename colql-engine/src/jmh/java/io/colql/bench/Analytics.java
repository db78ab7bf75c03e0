package io.colql.bench;

import com.sun.management.ThreadMXBean;
import io.colql.Aggregate;
import io.colql.Group;
import io.colql.GroupQuery;
import java.lang.management.ManagementFactory;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Times queries against a peer, which is DuckDB unless a suite says otherwise, and fails if their answers differ. Both have
 * two threads, and take turns in one JVM, so that a drift in the machine's speed meets both. Times are medians. Beside them
 * are the ratio of the processor time of all samples, which other work on the machine disturbs less, and all that one call
 * allocates, which bounds its peak memory.
 *
 * <p>The first argument is {@code tpch}, {@code events}, {@code functions}, {@code scripts}, {@code small}, {@code relations}
 * or {@code everyday} with an optional number of rows, or {@code groups} with an optional form such as {@code groups:nulls}. A
 * second is a pattern for the questions to ask. With {@code -Dcold=true}, a time is the mean of a question's first 20 runs.
 */
public final class Analytics {
    static final int THREADS = 2;

    /** Each engine warms up for about this long, and then both are sampled for about twice that. */
    private static final long PACE_NANOS = Long.getLong("pace", 1500) * 1_000_000;

    private static final int FEWEST_SAMPLES = 3;

    /** A sample repeats a quick call for about this long. */
    private static final long SAMPLE_NANOS = 1_000_000;

    private static final int COLD_RUNS = 20;

    private Analytics() {}

    /**
     * A question to both engines. The answers are all their numbers but zeros, row by row: SQL's sum of nothing is null.
     * Texts may count too, by their hashes.
     */
    record Question(String id, Supplier<List<Double>> colql, Function<DuckDb, List<Double>> peer) {
        Question(String id, Supplier<List<Double>> colql, String sql, boolean hasTexts) {
            this(
                    id,
                    colql,
                    duckDb -> duckDb.list(sql, row -> numbersOf(row, hasTexts)).stream()
                            .flatMap(List::stream)
                            .toList());
        }

        Question(String id, Supplier<List<Double>> colql, String sql) {
            this(id, colql, sql, false);
        }
    }

    public static void main(String[] arguments) {
        String[] suite = arguments[0].split(":", 2);
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("set threads = " + THREADS);
            List<Question> questions = switch (suite[0]) {
                case "tpch" -> TpchSuite.load(duckDb);
                case "relations" ->
                    RelationQuestions.load(duckDb, suite.length > 1 ? Integer.parseInt(suite[1]) : 2_000_000);
                case "events" -> EventQuestions.load(duckDb);
                case "functions" -> FunctionQuestions.load(duckDb);
                case "groups" -> GroupQuestions.load(duckDb, suite.length > 1 ? suite[1] : "plain");
                case "everyday" ->
                    EverydayQuestions.load(duckDb, suite.length > 1 ? Integer.parseInt(suite[1]) : 2_000_000);
                case "scripts" -> ScriptQuestions.load(duckDb);
                case "small" -> SmallQuestions.load();
                default -> throw new IllegalArgumentException("no suite is called " + suite[0]);
            };
            System.out.printf(
                    "%-24s %10s %10s %7s %7s %9s%n",
                    arguments[0], "ColQL ms", "peer ms", "speed", "by CPU", "ColQL MB");
            double logarithms = 0;
            int asked = 0;
            for (Question question : questions) {
                if (arguments.length < 2 || question.id().matches(arguments[1])) {
                    logarithms += Math.log(ask(question, duckDb));
                    asked++;
                }
            }
            System.out.printf("%-46s %6.2fx%n", "geometric mean", Math.exp(logarithms / asked));
        }
    }

    private static double ask(Question question, DuckDb duckDb) {
        Samples colql = new Samples(question.colql());
        Samples other = new Samples(() -> question.peer().apply(duckDb));
        boolean cold = Boolean.getBoolean("cold");
        List<Double> ours = cold ? colql.takeFirstRuns() : colql.warmUp();
        List<Double> theirs = cold ? other.takeFirstRuns() : other.warmUp();
        boolean same = ours.size() == theirs.size()
                && IntStream.range(0, ours.size())
                        .allMatch(i -> Math.abs(ours.get(i) - theirs.get(i)) <= 1e-9 * Math.abs(ours.get(i)));
        if (!same || ours.isEmpty()) {
            throw new IllegalStateException("The answers to " + question.id() + " differ: "
                    + ours.stream().limit(20).toList() + " and "
                    + theirs.stream().limit(20).toList());
        }
        for (long end = System.nanoTime() + 2 * PACE_NANOS;
                !cold && (colql.millis.size() < FEWEST_SAMPLES || System.nanoTime() < end); ) {
            colql.take();
            other.take();
        }
        double speed = other.median() / colql.median();
        System.out.printf(
                "%-24s %10.5f %10.5f %6.2fx %6.2fx %9.3f%n",
                question.id(),
                colql.median(),
                other.median(),
                speed,
                other.processorNanos / colql.processorNanos,
                allocatedBy(question.colql()) / 1e6);
        return speed;
    }

    private static long allocatedBy(Supplier<?> call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] ids = threads.getAllThreadIds();
        long before = LongStream.of(threads.getThreadAllocatedBytes(ids)).sum();
        Objects.requireNonNull(call.get());
        return LongStream.of(threads.getThreadAllocatedBytes(ids)).sum() - before;
    }

    private static final class Samples {
        final Supplier<List<Double>> call;
        final List<Double> millis = new ArrayList<>();
        double processorNanos;
        long callsEach = 1;

        Samples(Supplier<List<Double>> call) {
            this.call = call;
        }

        List<Double> warmUp() {
            long calls = 0;
            for (long end = System.nanoTime() + PACE_NANOS; System.nanoTime() < end; calls++) {
                Objects.requireNonNull(call.get());
            }
            callsEach = Math.max(1, calls * SAMPLE_NANOS / PACE_NANOS);
            return call.get();
        }

        List<Double> takeFirstRuns() {
            callsEach = COLD_RUNS;
            take();
            return call.get();
        }

        void take() {
            long used = processorTime();
            long start = System.nanoTime();
            for (long i = 0; i < callsEach; i++) {
                Objects.requireNonNull(call.get());
            }
            millis.add((double) (System.nanoTime() - start) / 1e6 / (double) callsEach);
            processorNanos += (double) (processorTime() - used) / (double) callsEach;
        }

        private static long processorTime() {
            return ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElseThrow()
                    .toNanos();
        }

        double median() {
            return millis.stream().sorted().toList().get(millis.size() / 2);
        }
    }

    /** Reads every column, and keeps those that are numbers. */
    private static List<Double> numbersOf(ResultSet row, boolean withTexts) throws SQLException {
        List<Double> numbers = new ArrayList<>();
        for (int column = 1, count = row.getMetaData().getColumnCount(); column <= count; column++) {
            Object value = row.getObject(column);
            add(withTexts ? hashOfText(value) : value, numbers);
        }
        return numbers;
    }

    /** Returns the numbers among the keys and then the figures of each group. */
    static <T> List<Double> numbersOf(List<Group<T>> groups, List<? extends Aggregate<T, ?>> figures) {
        List<Double> numbers = new ArrayList<>();
        for (Group<T> group : groups) {
            group.key().values().forEach(value -> add(value, numbers));
            figures.forEach(figure -> add(group.get(figure), numbers));
        }
        return numbers;
    }

    /** Returns the numbers among the values of some rows, and the hashes of the texts. */
    static List<Double> numbersIn(List<? extends Collection<?>> rows) {
        List<Double> numbers = new ArrayList<>();
        rows.forEach(row -> row.forEach(value -> add(hashOfText(value), numbers)));
        return numbers;
    }

    private static @Nullable Object hashOfText(@Nullable Object value) {
        Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        return present instanceof String text ? (Object) text.hashCode() : present;
    }

    private static void add(@Nullable Object result, List<Double> numbers) {
        Object value = result instanceof Optional<?> optional ? optional.orElse(null) : result;
        double number = value instanceof OptionalDouble optional
                ? optional.orElse(0)
                : value instanceof Number known ? known.doubleValue() : 0;
        if (number != 0) {
            numbers.add(number);
        }
    }

    /** Returns the question for some figures of a query's groups. */
    static <T> Question ofGroups(String id, GroupQuery<T> groups, List<? extends Aggregate<T, ?>> figures, String sql) {
        return new Question(id, () -> numbersOf(groups.aggregate(figures).list(), figures), sql);
    }
}
