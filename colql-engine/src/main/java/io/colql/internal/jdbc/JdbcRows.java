package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.jdbc.ColumnCopiers.Copier;
import io.colql.internal.jdbc.QueryRunner.Prepared;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.Progress;
import io.colql.internal.load.RowSource;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.table.RowSink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One load of a query's result. */
public final class JdbcRows implements RowSource {
    /** What errors call a query, whose text may be secret. */
    public static final String NAME = "the query";

    private final QueryRunner runner;
    private final LoadSettings load;
    private final int timeoutSeconds;

    public JdbcRows(JdbcQuery query, LoadSettings load) {
        this.load = load;
        this.runner = new QueryRunner(query, zoneOf(load), /* polls= */ false);
        this.timeoutSeconds = query.timeoutSeconds();
    }

    static ZoneId zoneOf(LoadSettings load) {
        return Objects.requireNonNullElse(load.zone(), ZoneOffset.UTC);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String tableName() {
        return "query";
    }

    @Override
    public Schema infer() {
        Progress progress = Progress.silent(NAME);
        try {
            return runner.run(query -> infer(query, progress));
        } catch (SQLException e) {
            throw failed(e, null, null, progress);
        }
    }

    /** Every column is nullable: a driver reports a column as it is declared, even on the outer side of a join. */
    private Schema infer(Prepared query, Progress progress) throws SQLException {
        List<SqlColumn> columns = query.dialect().describe(query.statement());
        SourceColumns names = namesOf(columns);
        Map<Integer, ColumnType> types = new HashMap<>(names.declaredTypes(load));
        List<Surveyed> surveyed = new ArrayList<>();
        for (SqlColumn column : columns) {
            CellReader reader = loadable(column, column.mapping().reader(), tableName());
            Supplier<Survey> survey = column.mapping().survey();
            if (survey != null && !types.containsKey(column.index() - 1)) {
                surveyed.add(new Surveyed(column, reader, survey.get()));
            }
        }
        if (!surveyed.isEmpty()) {
            survey(query, surveyed, progress);
            surveyed.forEach(each ->
                    types.put(each.column.index() - 1, each.survey.type().nullable()));
        }
        Schema.Builder schema = Schema.builder();
        for (int position = 0; position < columns.size(); position++) {
            ColumnType suggested = columns.get(position).mapping().type().nullable();
            schema.column(names.uniqueName(position), types.getOrDefault(position, suggested));
        }
        return schema.build();
    }

    private record Surveyed(SqlColumn column, CellReader reader, Survey survey) {}

    private void survey(Prepared query, List<Surveyed> columns, Progress progress) throws SQLException {
        try (ResultSet result = query.statement().executeQuery()) {
            for (; query.advance(result); progress.countRow()) {
                for (Surveyed each : columns) {
                    try {
                        Object value = each.reader.read(result, each.column.index());
                        if (value != null) {
                            each.survey.add(value);
                        }
                    } catch (SQLException e) {
                        throw failed(e, tableName(), each.column.name(), progress);
                    } catch (ColqlException e) {
                        throw LoadException.located(e, NAME, place(progress), tableName(), each.column.name());
                    }
                }
            }
        }
    }

    @Override
    public void read(String table, Schema schema, RowSink sink, Progress progress) {
        try {
            runner.run(query -> {
                try (ResultSet result = query.statement().executeQuery()) {
                    Copier[] copiers = copiers(table, schema, load, query.dialect(), result, sink);
                    for (; query.advance(result); progress.countRow()) {
                        copyRow(table, schema, copiers, sink, progress);
                    }
                    return progress;
                }
            });
        } catch (SQLException e) {
            throw failed(e, table, null, progress);
        }
    }

    private void copyRow(String table, Schema schema, Copier[] copiers, RowSink sink, Progress progress) {
        int column = 0;
        try {
            for (; column < copiers.length; column++) {
                copiers[column].copy();
            }
            sink.endRow();
        } catch (SQLException e) {
            throw failed(e, table, schema.names().get(column), progress);
        } catch (ColqlException e) {
            throw LoadException.located(
                    e,
                    NAME,
                    place(progress),
                    table,
                    column < copiers.length ? schema.names().get(column) : null);
        }
    }

    static Copier[] copiers(
            String table, Schema schema, LoadSettings load, Dialect dialect, ResultSet result, RowSink sink)
            throws SQLException {
        List<SqlColumn> columns = dialect.columns(result.getMetaData());
        int[] positions = namesOf(columns).bind(table, schema, load);
        ColumnCopiers factory = new ColumnCopiers(result, sink, zoneOf(load));
        Copier[] copiers = new Copier[positions.length];
        for (int column = 0; column < copiers.length; column++) {
            ColumnType type = schema.type(schema.names().get(column));
            if (positions[column] == SourceColumns.MISSING) {
                copiers[column] = factory.nulls(column);
            } else {
                SqlColumn source = columns.get(positions[column]);
                CellReader reader = loadable(source, dialect.reader(source, type), table);
                copiers[column] = factory.of(reader, source.index(), column, type);
            }
        }
        return copiers;
    }

    private static SourceColumns namesOf(List<SqlColumn> columns) {
        return new SourceColumns(NAME, columns.stream().map(SqlColumn::name).toList());
    }

    private static CellReader loadable(SqlColumn column, @Nullable CellReader reader, String table) {
        if (reader == null) {
            String detail = "no column holds the SQL type " + column.sqlType() + "; leave it out, or cast it to text";
            throw new ColqlException(ErrorCode.SCHEMA_MISMATCH, table, column.name(), detail, null);
        }
        return reader;
    }

    private static String place(Progress progress) {
        return "row " + (progress.rows() + 1);
    }

    /** Leaves the driver's message to the cause, since it may quote the SQL, a parameter or a URL with a password. */
    private ColqlException failed(
            SQLException cause, @Nullable String table, @Nullable String column, Progress progress) {
        String where = progress.rows() == 0 && column == null ? NAME : NAME + ", " + place(progress) + ",";
        String what = cause instanceof Watchdog.Expired
                ? " passed its timeout of " + timeoutSeconds + " s; raise that, or select less"
                : " failed with " + cause.getClass().getSimpleName() + " (SQL state " + cause.getSQLState()
                        + "); the cause has the database's message";
        return new ColqlException(ErrorCode.IO_ERROR, table, column, where + what, cause);
    }
}
