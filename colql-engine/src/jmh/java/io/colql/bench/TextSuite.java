package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.IndexingPolicy;
import io.colql.TextColumn;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Work on columns without an index that the orders do not have: searches of names, and a sort of skewed counts. */
final class TextSuite implements Suite {
    private static final int ITERATION_MILLIS = 100;
    private static final TextColumn<Named> NAME = col(Named::name);
    private static final Workload FIRST_PAGE = new Workload("first-page", "First page by name");
    private static final Workload SKEWED_BUILD = new Workload("sort-skewed", "Sorted build on heavily skewed integers");

    /** DuckDB is given a second column in lower case, which is its fastest way to ignore case. */
    private static final List<Search> SEARCHES = List.of(
            new Search("contains", NAME::contains, "contains(name, ?)", false),
            new Search("containsIgnoreCase", NAME::containsIgnoreCase, "contains(lower_name, lower(?))", false),
            new Search("endsWith", NAME::endsWith, "suffix(name, ?)", true),
            new Search("endsWithIgnoreCase", NAME::endsWithIgnoreCase, "suffix(lower_name, lower(?))", true));

    record Named(String name) {}

    record Counted(long views) {}

    private record Search(String method, Function<String, Condition<Named>> condition, String sql, boolean atEnd) {
        Workload workload() {
            return new Workload(method, "Count of names by " + method);
        }

        /** Returns some characters from the middle, or the end, of one of the names. */
        String text(long call) {
            String name = Product.nameOf(Generated.below(100_000, 1, call));
            return atEnd ? name.substring(name.length() - 4) : name.substring(5, 11);
        }
    }

    @Override
    public String name() {
        return "text";
    }

    @Override
    public String title(Options options) {
        return "Text and skew, with scanThreads(" + options.scanThreads() + ")";
    }

    @Override
    public List<Engine> engines() {
        return List.of(Engine.COLQL, Engine.DUCKDB);
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(2_000_000);
    }

    @Override
    public long heapMegabytes(Engine engine, int rows) {
        return engine.heapMegabytes(5 * rows);
    }

    @Override
    public void measure(Recorder recorder) {
        if (recorder.engine() == Engine.COLQL) {
            colql(recorder);
        } else {
            duckDb(recorder);
        }
    }

    private static void colql(Recorder recorder) {
        ColTable<Named> names = ColTable.builder(Named.class)
                .scanThreads(recorder.options().scanThreads())
                .build();
        names.insertMany(Generated.list(recorder.rows(), row -> new Named(Product.nameOf(row))));
        for (Search search : SEARCHES) {
            recorder.time(
                    search.workload(),
                    call -> (double) names.where(search.condition().apply(search.text(call)))
                            .count(),
                    ITERATION_MILLIS);
        }
        recorder.time(
                FIRST_PAGE,
                call -> names.query().orderBy(NAME).limit(20).stream()
                        .map(Named::name)
                        .toList()
                        .hashCode(),
                ITERATION_MILLIS);
        if (recorder.wants(SKEWED_BUILD)) {
            try (Rebuilds rebuilds = new Rebuilds()) {
                recorder.repeatInTurns(SKEWED_BUILD, shot -> {
                    ColTable<Counted> table = rebuilds.builder(Counted.class, IndexingPolicy.Mode.BACKGROUND)
                            .sortedIndex("views")
                            .build();
                    table.insertMany(Generated.list(skewedRows(recorder), row -> new Counted(viewsOf(row))));
                    recorder.clockRun(SKEWED_BUILD, () -> rebuilds.runOnWorkers(table));
                    recorder.answer(SKEWED_BUILD, (double) table.query().top(100, "views").stream()
                            .mapToLong(Counted::views)
                            .min()
                            .orElseThrow());
                });
            }
        }
    }

    private static void duckDb(Recorder recorder) {
        try (DuckDb database = new DuckDb()) {
            database.execute("CREATE TABLE names (name VARCHAR NOT NULL, lower_name VARCHAR NOT NULL)");
            database.append(
                    "names",
                    recorder.rows(),
                    (appender, row) -> appender.append(Product.nameOf(row))
                            .append(Product.nameOf(row).toLowerCase(Locale.ROOT)));
            for (Search search : SEARCHES) {
                recorder.time(
                        search.workload(),
                        call -> database.number("SELECT count(*) FROM names WHERE " + search.sql(), search.text(call)),
                        ITERATION_MILLIS);
            }
            recorder.time(
                    FIRST_PAGE,
                    call -> database.list("SELECT name FROM names ORDER BY name LIMIT 20", row -> row.getString(1))
                            .hashCode(),
                    ITERATION_MILLIS);
            if (recorder.wants(SKEWED_BUILD)) {
                database.execute("CREATE TABLE counts (views BIGINT NOT NULL)");
                database.append("counts", skewedRows(recorder), (appender, row) -> appender.append(viewsOf(row)));
                recorder.repeatInTurns(SKEWED_BUILD, shot -> {
                    database.execute("DROP INDEX IF EXISTS by_views");
                    recorder.clockRun(SKEWED_BUILD, () -> database.execute("CREATE INDEX by_views ON counts (views)"));
                });
                recorder.answer(
                        SKEWED_BUILD,
                        database.number("SELECT min(views) FROM (FROM counts ORDER BY views DESC LIMIT 100)"));
            }
        }
    }

    private static int skewedRows(Recorder recorder) {
        return 5 * recorder.rows();
    }

    /** Each power of two from 1 to 2^40 has as many rows as the next. */
    private static long viewsOf(int row) {
        return (long) Math.pow(2, 40 * Generated.fraction(2, row));
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            SEARCHES.forEach(search -> targets.faster(rows, search.workload(), 2, Engine.DUCKDB, search.workload()));
            targets.faster(rows, FIRST_PAGE, 1, Engine.DUCKDB, FIRST_PAGE);
            targets.faster(rows, SKEWED_BUILD, 5, Engine.DUCKDB, SKEWED_BUILD);
        }
    }
}
