package io.colql.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs the benchmark suites, prints their tables as Markdown, and saves tables and charts.
 *
 * <pre>{@code
 * mvn -q -Pjmh -pl colql-engine test-compile exec:exec -Dbench="suites=compare rows=1M"
 * }</pre>
 *
 * <p>The argument {@code help} lists the options. Each engine runs in a JVM of its own, so that heaps and compiler
 * profiles stay apart, and reuses its rows there from workload to workload. The JVMs take {@link Turns}. The exit status is 1 if an engine fails or
 * two engines give different answers; a missed target only shows in the table.
 */
public final class Benchmarks {
    static final List<Suite> SUITES = List.of(
            new CompareSuite(),
            new GridSuite(),
            new FlightsSuite(),
            new CatalogueSuite(),
            new TextSuite(),
            new SearchSuite(),
            new CliffsSuite(),
            new GrowthSuite(),
            new RebuildSuite(),
            new SteadySuite());

    private record Run(Engine engine, int rows, Path figures, Turns.Player player) {}

    private Benchmarks() {}

    /** Takes options of the form {@code name=value}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("help")) {
            System.out.print(Options.USAGE);
            return;
        }
        Options options = Options.parse(List.of(arguments));
        List<Suite> suites = SUITES.stream()
                .filter(suite -> options.wantsSuite(suite.name()))
                .toList();
        if (suites.isEmpty()) {
            throw new IllegalArgumentException("No suite matches.\n" + Options.USAGE);
        }
        Files.createDirectories(options.output());
        boolean sound = true;
        for (Suite suite : suites) {
            sound &= run(suite, options);
        }
        System.exit(sound ? 0 : 1);
    }

    private static boolean run(Suite suite, Options options) throws IOException, InterruptedException {
        Optional<String> obstacle = suite.obstacle();
        if (obstacle.isPresent()) {
            System.out.println("Skipped " + suite.name() + ": " + obstacle.get() + "\n");
            return true;
        }
        long start = System.nanoTime();
        List<Figure> figures = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        List<Integer> sizes = suite.sizes(options);
        List<Run> runs = new ArrayList<>();
        for (int rows : sizes) {
            for (Engine engine : suite.engines()) {
                Path file = options.figures(suite, engine, rows);
                if (options.wantsEngine(engine)) {
                    Files.deleteIfExists(file);
                    runs.add(new Run(engine, rows, file, Turns.start(command(suite, engine, rows, options))));
                }
            }
            // Engines are compared at one size, and an engine alone from size to size.
            if (suite.engines().size() > 1 || rows == sizes.get(sizes.size() - 1)) {
                Turns.play(runs.stream().map(Run::player).toList());
            }
        }
        for (Run run : runs) {
            if (!run.player().succeeded()) {
                faults.add(run.engine().title + " failed at " + Unit.rows(run.rows()) + " rows.");
            }
            figures.addAll(Figure.read(run.figures()));
        }
        figures.removeIf(figure -> !options.wantsWorkload(figure.workload()));
        if (figures.isEmpty()) {
            faults.add("Nothing was measured.");
        }
        Answers answers = Answers.compare(figures);
        faults.addAll(answers.disagreements());
        if (answers.agreed() > 0) {
            notes.add("Workloads that were run in several ways, and gave the same answers: " + answers.agreed() + ".");
        }
        notes.add(
                "The suite took " + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s.");

        Targets targets = new Targets(figures);
        suite.judge(targets, sizes);
        String report = Report.markdown(suite.title(options), figures, targets.list(), notes, faults);
        System.out.println(report);
        Files.writeString(options.output().resolve(suite.name() + ".md"), report);
        Path chart = options.output().resolve(suite.name() + ".svg");
        Files.deleteIfExists(chart);
        if (targets.list().stream().anyMatch(Target::isSpeedup)) {
            Files.writeString(chart, Chart.svg(targets.list()));
        }
        return faults.isEmpty();
    }

    private static List<String> command(Suite suite, Engine engine, int rows, Options options) {
        long heap = suite.heapMegabytes(engine, rows);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap + "m",
                "-Xmx" + heap + "m",
                "-XX:+UseG1GC",
                "-XX:+AlwaysPreTouch",
                "-XX:MarkSweepDeadRatio=0", // A full collection then leaves no garbage to be counted as rows.
                "--enable-native-access=ALL-UNNAMED",
                "-Djmh.blackhole.autoDetect=false",
                "-Dcolql.testdata=" + System.getProperty("colql.testdata", "")));
        command.addAll(options.jvmFlags());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Recorder.class.getName()));
        command.addAll(List.of(suite.name(), engine.name(), Integer.toString(rows)));
        command.addAll(options.arguments());
        return command;
    }
}
