package io.colql.bench;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The command line, which the launcher also hands to each JVM that it starts. */
final class Options {
    static final String USAGE = """
            Options, each as name=value. A regex must match a whole name.
              suites=REGEX     compare (the default), grid, flights, catalogue, text, search, cliffs, growth, rebuild, steady
              rows=LIST        such as 1M or 100k,1M; the default is each suite's own
              engines=REGEX    colql, duckdb, cqengine, lucene, list
              workloads=REGEX  as the progress lines name them; "count" also selects "count:1"
              pace=FACTOR      stretches every warm-up and measurement, 1 by default
              scanThreads=N    ColQL's in the suites grid, flights, catalogue and growth, 2 by default
              seconds=N        the length of each steady run, 60 by default
              jvm=FLAG         a flag for the measured JVMs; may be repeated
              out=FOLDER       for figures, tables and charts; target/jmh/results by default
              quick            short for rows=1M pace=0.5
            """;

    private final List<String> arguments;
    private final List<String> jvmFlags = new ArrayList<>();
    private Pattern suites = Pattern.compile("compare");
    private Pattern engines = Pattern.compile(".*");
    private Pattern workloads = Pattern.compile(".*");
    private List<Integer> rows = List.of();
    private double pace = 1;
    private int scanThreads = 2;
    private int seconds = 60;
    private Path output = besideClasses("results");

    private Options(List<String> arguments) {
        this.arguments = arguments;
    }

    static Options parse(List<String> arguments) {
        Options options = new Options(arguments);
        arguments.forEach(options::set);
        return options;
    }

    private void set(String argument) {
        String[] parts = argument.split("=", 2);
        String value = parts.length == 2 ? parts[1] : "";
        switch (parts[0]) {
            case "suites" -> suites = Pattern.compile(value);
            case "rows" ->
                rows = Arrays.stream(value.split(","))
                        .map(Options::parseRows)
                        .sorted()
                        .toList();
            case "engines" -> engines = Pattern.compile(value);
            case "workloads" -> workloads = Pattern.compile(value);
            case "pace" -> pace = Double.parseDouble(value);
            case "scanThreads" -> scanThreads = Integer.parseInt(value);
            case "seconds" -> seconds = Integer.parseInt(value);
            case "jvm" -> jvmFlags.add(value);
            case "out" -> output = Path.of(value);
            case "quick" -> List.of("rows=1M", "pace=0.5").forEach(this::set);
            default -> throw new IllegalArgumentException("Unknown option " + argument + "\n" + USAGE);
        }
    }

    private static int parseRows(String text) {
        int rows = Integer.parseInt(text.replace("k", "000").replace("M", "000000"));
        if (rows < 10_000) {
            throw new IllegalArgumentException("The workloads need at least 10k rows, got " + text);
        }
        return rows;
    }

    private static Path besideClasses(String name) {
        try {
            return Path.of(Options.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolveSibling(name);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    List<String> arguments() {
        return arguments;
    }

    boolean wantsSuite(String name) {
        return suites.matcher(name).matches();
    }

    boolean wantsEngine(Engine engine) {
        return engines.matcher(engine.id()).matches();
    }

    boolean wantsWorkload(Workload workload) {
        return workloads.matcher(workload.id()).matches()
                || workloads.matcher(workload.question()).matches();
    }

    List<Integer> rowsOr(Integer... defaults) {
        return rows.isEmpty() ? List.of(defaults) : rows;
    }

    Duration paced(long millis) {
        return Duration.ofNanos(Math.round(millis * 1e6 * pace));
    }

    int scanThreads() {
        return scanThreads;
    }

    int seconds() {
        return seconds;
    }

    List<String> jvmFlags() {
        return jvmFlags;
    }

    Path output() {
        return output;
    }

    Path figures(Suite suite, Engine engine, int rows) {
        return output.resolve(suite.name() + "-" + engine.id() + "-" + rows + ".tsv");
    }
}
