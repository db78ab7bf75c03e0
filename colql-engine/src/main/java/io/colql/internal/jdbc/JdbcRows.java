package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.jdbc.ColumnCopiers.Copier;
import io.colql.internal.load.Load;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.Progress;
import io.colql.internal.load.RowSource;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.table.RowSink;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One load of a query's result. */
public final class JdbcRows implements RowSource {
    /** What errors call a query, whose text may be secret. */
    public static final String NAME = "the query";

    private final JdbcQuery query;
    private final LoadSettings load;

    public JdbcRows(JdbcQuery query, LoadSettings load) {
        this.query = query;
        this.load = load;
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
            return query.run(statement -> infer(statement, progress));
        } catch (SQLException e) {
            throw failed(e, null, null, progress);
        }
    }

    /** Every column is nullable: a driver reports a column as it is declared, even on the outer side of a join. */
    private Schema infer(PreparedStatement statement, Progress progress) throws SQLException {
        List<SqlColumn> columns = describe(statement);
        SourceColumns names = namesOf(columns);
        Map<Integer, ColumnType> types = new HashMap<>(names.declaredTypes(load));
        List<SqlColumn> wide = columns.stream()
                .filter(column -> column.isWideDecimal() && !types.containsKey(column.index() - 1))
                .toList();
        if (!wide.isEmpty()) {
            types.putAll(measure(statement, wide, progress));
        }
        Schema.Builder schema = Schema.builder();
        for (int position = 0; position < columns.size(); position++) {
            SqlColumn column = loadable(columns.get(position), null);
            schema.column(
                    names.uniqueName(position),
                    types.getOrDefault(position, column.type().nullable()));
        }
        return schema.build();
    }

    /** Asks for the columns without running the query, if the driver can tell. */
    private static List<SqlColumn> describe(PreparedStatement statement) throws SQLException {
        ResultSetMetaData metadata;
        try {
            metadata = statement.getMetaData();
        } catch (SQLFeatureNotSupportedException e) {
            metadata = null;
        }
        if (metadata != null) {
            return SqlColumn.allOf(metadata);
        }
        try (ResultSet result = statement.executeQuery()) {
            return SqlColumn.allOf(result.getMetaData());
        }
    }

    /** Reads every row to find the scales of decimals whose SQL type does not fix one that fits. */
    private static Map<Integer, ColumnType> measure(
            PreparedStatement statement, List<SqlColumn> wide, Progress progress) throws SQLException {
        List<DecimalWidth> widths = wide.stream().map(DecimalWidth::new).toList();
        try (ResultSet result = statement.executeQuery()) {
            for (; result.next(); progress.countRow()) {
                for (int i = 0; i < wide.size(); i++) {
                    BigDecimal value = result.getBigDecimal(wide.get(i).index());
                    try {
                        if (value != null) {
                            widths.get(i).add(value);
                        }
                    } catch (ColqlException e) {
                        throw Load.located(e, place(progress), null, wide.get(i).name());
                    }
                }
            }
        }
        Map<Integer, ColumnType> types = new HashMap<>();
        for (int i = 0; i < wide.size(); i++) {
            types.put(wide.get(i).index() - 1, widths.get(i).type().nullable());
        }
        return types;
    }

    @Override
    public void read(String table, Schema schema, RowSink sink, Progress progress) {
        try {
            query.run(statement -> {
                try (ResultSet result = statement.executeQuery()) {
                    Copier[] copiers = copiers(table, schema, result, sink);
                    for (; result.next(); progress.countRow()) {
                        copyRow(table, schema, copiers, sink, progress);
                    }
                    return progress;
                }
            });
        } catch (SQLException e) {
            throw failed(e, table, null, progress);
        }
    }

    private static void copyRow(String table, Schema schema, Copier[] copiers, RowSink sink, Progress progress) {
        int column = 0;
        try {
            for (; column < copiers.length; column++) {
                copiers[column].copy();
            }
            sink.endRow();
        } catch (SQLException e) {
            throw failed(e, table, schema.names().get(column), progress);
        } catch (ColqlException e) {
            throw Load.located(
                    e,
                    place(progress),
                    table,
                    column < copiers.length ? schema.names().get(column) : null);
        }
    }

    private Copier[] copiers(String table, Schema schema, ResultSet result, RowSink sink) throws SQLException {
        List<SqlColumn> columns = SqlColumn.allOf(result.getMetaData());
        int[] positions = namesOf(columns).bind(table, schema, load);
        ColumnCopiers factory =
                new ColumnCopiers(result, sink, Objects.requireNonNullElse(load.zone(), ZoneOffset.UTC));
        Copier[] copiers = new Copier[positions.length];
        for (int column = 0; column < copiers.length; column++) {
            ColumnType type = schema.type(schema.names().get(column));
            copiers[column] = positions[column] == SourceColumns.MISSING
                    ? factory.nulls(column)
                    : factory.of(loadable(columns.get(positions[column]), table), column, type);
        }
        return copiers;
    }

    private static SourceColumns namesOf(List<SqlColumn> columns) {
        return new SourceColumns(NAME, columns.stream().map(SqlColumn::name).toList());
    }

    private static SqlColumn loadable(SqlColumn column, @Nullable String table) {
        if (column.binary()) {
            String detail = "no column holds the SQL type " + column.sqlType() + "; leave it out, or cast it to text";
            throw new ColqlException(ErrorCode.SCHEMA_MISMATCH, table, column.name(), detail, null);
        }
        return column;
    }

    private static String place(Progress progress) {
        return NAME + ", row " + (progress.rows() + 1);
    }

    /** Leaves the driver's message to the cause, since it may quote the SQL, a parameter or a URL with a password. */
    private static ColqlException failed(
            SQLException cause, @Nullable String table, @Nullable String column, Progress progress) {
        String where = progress.rows() == 0 && column == null ? NAME : place(progress) + ",";
        String detail = where + " failed with " + cause.getClass().getSimpleName() + " (SQL state "
                + cause.getSQLState() + "); the cause has the database's message";
        return new ColqlException(ErrorCode.IO_ERROR, table, column, detail, cause);
    }
}
