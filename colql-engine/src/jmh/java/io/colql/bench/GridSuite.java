package io.colql.bench;

import io.colql.ColTable;
import io.colql.Query;
import io.colql.Row;
import io.colql.Schema;
import java.util.List;
import java.util.Map;

/** Checks that the scan kernels are general: counts and sums on every column type, from few to nearly all rows matching. */
final class GridSuite implements Suite {
    private static final int ITERATION_MILLIS = 30;

    @Override
    public String name() {
        return "grid";
    }

    @Override
    public String title(Options options) {
        return "Filtered counts and sums by column type, with scanThreads(" + options.scanThreads() + ")";
    }

    @Override
    public List<Engine> engines() {
        return List.of(Engine.COLQL, Engine.DUCKDB);
    }

    @Override
    public void measure(Recorder recorder) {
        List<GridType> types = GridType.all(recorder.rows()).stream()
                .filter(type ->
                        GridCase.of(type).stream().map(GridCase::workload).anyMatch(recorder::wants))
                .toList();
        if (recorder.engine() == Engine.COLQL) {
            types.forEach(type -> colql(recorder, type));
        } else if (!types.isEmpty()) {
            try (DuckDb database = new DuckDb()) {
                database.execute("CREATE TABLE seeds (a BIGINT NOT NULL, n BIGINT NOT NULL, absent BOOLEAN NOT NULL)");
                database.append(
                        "seeds",
                        recorder.rows(),
                        (appender, row) -> appender.append(seed(0, row))
                                .append(seed(1, row))
                                .append(isNull(row)));
                types.forEach(type -> duckDb(recorder, database, type));
            }
        }
    }

    /** A cell's rank is its seed modulo the number of ranks. */
    private static long seed(int column, int row) {
        return Generated.bits(column, row) >>> 1;
    }

    private static boolean isNull(int row) {
        return Generated.below(GridCase.NULL_ONE_IN, 2, row) == 0;
    }

    private static void colql(Recorder recorder, GridType type) {
        Schema schema = Schema.builder()
                .column("a", type.type())
                .column("n", type.type().nullable())
                .build();
        ColTable<Row> table = ColTable.builder(schema)
                .scanThreads(recorder.options().scanThreads())
                .build();
        List<Object> values = type.values();
        table.insertMany(Generated.list(recorder.rows(), row -> {
            Object a = values.get((int) (seed(0, row) % type.ranks()));
            return Row.of(
                    isNull(row)
                            ? Map.of("a", a)
                            : Map.of("a", a, "n", values.get((int) (seed(1, row) % type.ranks()))));
        }));
        for (GridCase cell : GridCase.of(type)) {
            Operation operation = call -> {
                Query<Row> matches = table.where(cell.condition(cell.operands(call)));
                return cell.shape() == GridCase.Shape.SUM ? matches.avg("n").orElseThrow() : (double) matches.count();
            };
            recorder.time(cell.workload(), operation, ITERATION_MILLIS);
        }
    }

    private static void duckDb(Recorder recorder, DuckDb database, GridType type) {
        database.execute("CREATE TYPE cell AS " + type.sqlType());
        database.execute("CREATE OR REPLACE MACRO value_at(r) AS (" + type.sqlValue() + ")::cell");
        database.execute("CREATE TABLE " + type.name() + "_cells AS SELECT value_at(a % " + type.ranks() + ") AS a,"
                + " CASE WHEN NOT absent THEN value_at(n % " + type.ranks() + ") END AS n FROM seeds");
        for (GridCase cell : GridCase.of(type)) {
            String figure = cell.shape() == GridCase.Shape.SUM ? "avg(n)" : "count(*)";
            String sql = "SELECT " + figure + " FROM " + type.name() + "_cells WHERE " + cell.sql();
            // DuckDB casts each operand's text once, before it scans.
            Operation operation = call -> database.number(
                    sql, cell.operands(call).stream().map(String::valueOf).toArray());
            recorder.time(cell.workload(), operation, ITERATION_MILLIS);
        }
        database.execute("DROP TABLE " + type.name() + "_cells; DROP MACRO value_at; DROP TYPE cell");
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            GridType.all(rows).stream()
                    .flatMap(type -> GridCase.of(type).stream())
                    .map(GridCase::workload)
                    .forEach(workload -> targets.faster(rows, workload, 1.5, Engine.DUCKDB, workload));
        }
    }
}
