package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.jdbc.ColumnCopiers.Copier;
import io.colql.internal.load.Converter;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.NameIndex;
import io.colql.internal.load.Times;
import io.colql.internal.table.RowSink;
import it.unimi.dsi.fastutil.ints.IntList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a feed the current row of a result as a table's cells. It uses a load's own copiers, so both get the same values. */
public final class RowDecoder {
    /** Reads a cell of the current row. */
    @FunctionalInterface
    public interface Cell {
        @Nullable
        Object read() throws SQLException;
    }

    /** Is shown a result before its first row, and returns what to do at each. */
    @FunctionalInterface
    public interface Visitor {
        RowAction start(RowDecoder decoder) throws SQLException;
    }

    @FunctionalInterface
    public interface RowAction {
        void run() throws SQLException;
    }

    private final String table;
    private final Schema schema;
    private final ResultSet result;
    private final List<SqlColumn> columns;
    private final LastValue last = new LastValue();
    private final Copier[] copiers;

    private RowDecoder(String table, Schema schema, LoadSettings load, Dialect dialect, ResultSet result)
            throws SQLException {
        this.table = table;
        this.schema = schema;
        this.result = result;
        this.columns = dialect.columns(result.getMetaData());
        this.copiers = JdbcRows.copiers(table, schema, load, dialect, result, last);
    }

    /** Returns the decoder of a result that the caller moves through. */
    public static RowDecoder of(String table, Schema schema, LoadSettings load, ResultSet result) throws SQLException {
        try (Session session = new Session(result.getStatement().getConnection())) {
            return new RowDecoder(table, schema, load, Dialect.of(session, JdbcRows.zoneOf(load)), result);
        }
    }

    /** Runs a query as a load would, but always in a new transaction and in the load's zone, and returns its number of rows. */
    public static long visit(String table, Schema schema, LoadSettings load, JdbcQuery query, Visitor visitor)
            throws SQLException {
        return new QueryRunner(query, JdbcRows.zoneOf(load), /* polls= */ true).run(prepared -> {
            try (ResultSet result = prepared.statement().executeQuery()) {
                RowAction action = visitor.start(new RowDecoder(table, schema, load, prepared.dialect(), result));
                long rows = 0;
                for (; prepared.advance(result); rows++) {
                    action.run();
                }
                return rows;
            }
        });
    }

    /** Returns the value for one of the table's columns, or fails with a {@link ColqlException} that names it. */
    public @Nullable Object cell(int column) {
        try {
            copiers[column].copy();
            return last.value;
        } catch (ColqlException e) {
            throw LoadException.in(e, table, schema.names().get(column));
        } catch (SQLException e) {
            // Classes 08 and 57 are a lost connection and a cancelled query, which are not the value's fault.
            String state = String.valueOf(e.getSQLState());
            ErrorCode code =
                    state.startsWith("08") || state.startsWith("57") ? ErrorCode.IO_ERROR : ErrorCode.TYPE_MISMATCH;
            throw new ColqlException(code, table, schema.names().get(column), "the driver cannot read the value", e);
        }
    }

    /** Returns the names of the result's columns. */
    public List<String> sourceNames() {
        return columns.stream().map(SqlColumn::name).toList();
    }

    /**
     * Returns a column of the result, which the table need not have. Text that spells a time comes as that time, and
     * infinity as null, since nothing happened then.
     */
    public Cell sourceValue(String name) {
        IntList found = new NameIndex(sourceNames()).find(name);
        SqlColumn column = found.size() == 1 ? columns.get(found.getInt(0)) : null;
        CellReader reader = column == null ? null : column.mapping().reader();
        if (column == null || reader == null) {
            String detail = "the feed needs this column, once and readable, in the result of each of its queries";
            throw new ColqlException(ErrorCode.SCHEMA_MISMATCH, table, name, detail, null);
        }
        return () -> {
            Object value = reader.read(result, column.index());
            return value == null || Times.isInfinity(value) ? null : Times.orderable(value);
        };
    }

    /** Returns whether a source's value is anything but null and the databases' ways of saying false. */
    public static boolean isSet(@Nullable Object value) {
        return value != null && !Boolean.FALSE.equals(Converter.toBoolean(value));
    }

    private static final class LastValue implements RowSink {
        @Nullable
        Object value;

        @Override
        public void set(int column, @Nullable Object cell) {
            value = cell;
        }

        @Override
        public void setLong(int column, long cell) {
            value = cell;
        }

        @Override
        public void setDouble(int column, double cell) {
            value = cell;
        }

        @Override
        public void endRow() {
            value = null;
        }
    }
}
