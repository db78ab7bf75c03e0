package io.colql.source;

import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.jdbc.JdbcQuery;
import io.colql.internal.jdbc.JdbcRows;
import io.colql.internal.jdbc.JdbcSource;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.RowSource;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A query on a database.
 *
 * <pre>{@code
 * Jdbc.from(dataSource, "select * from orders where country = ?", "DE").replaceRowsOf(orders);
 * }</pre>
 *
 * <p>A value loads exactly, or is refused with its table, column and row. Only a float column rounds.
 *
 * <p>Each load borrows one connection, turns its auto-commit off so that the driver streams, and gives it back as it
 * was. No message of ColQL's shows the SQL or its parameters, though the driver's exception, kept as the cause, may.
 */
public final class Jdbc extends Source {
    private static final int DEFAULT_FETCH_SIZE = 4096;

    static {
        Facades.register(Jdbc.class, JdbcSource.class, facade -> new JdbcSource(facade.query, facade.load));
    }

    private final JdbcQuery query;

    private Jdbc(JdbcQuery query, LoadSettings load) {
        super(load);
        this.query = query;
    }

    /**
     * Returns the source of a query, which is not run yet. The parameters fill its {@code ?} marks. An enum goes as its
     * name, a collection as an array, and a {@code java.time} value is compared with a column as that column loads, in
     * the {@link #zone}.
     */
    public static Jdbc from(DataSource dataSource, String sql, @Nullable Object... parameters) {
        Arguments.present(dataSource, "data source");
        Arguments.check(!Arguments.present(sql, "query").isBlank(), "a query cannot be blank");
        List<@Nullable Object> values = Collections.unmodifiableList(
                Arrays.asList(Arguments.present(parameters, "parameters").clone()));
        return new Jdbc(new JdbcQuery(dataSource, sql, values, DEFAULT_FETCH_SIZE, 0), LoadSettings.DEFAULTS);
    }

    /** Sets how many rows the driver fetches at a time. The default is 4,096. MySQL's driver streams row by row. */
    public Jdbc fetchSize(int rows) {
        return new Jdbc(query.withFetchSize(Arguments.positive(rows, "fetch size")), load);
    }

    /**
     * Sets how long a load may take, up to its last row, rounded up to whole seconds. The query is then cancelled, and
     * the load fails with {@code IO_ERROR}. The default, zero, sets no limit.
     */
    public Jdbc timeout(Duration timeout) {
        Arguments.check(!Arguments.present(timeout, "timeout").isNegative(), "a timeout cannot be negative");
        long seconds = Math.min(timeout.getSeconds(), Integer.MAX_VALUE - 1) + (timeout.getNano() > 0 ? 1 : 0);
        return new Jdbc(query.withTimeoutSeconds((int) seconds), load);
    }

    @Override
    public Jdbc columns(Schema schema) {
        return new Jdbc(query, load.withSchema(schema));
    }

    @Override
    public Jdbc columnType(String column, ColumnType type) {
        return new Jdbc(query, load.withColumnType(column, type));
    }

    @Override
    public Jdbc zone(ZoneId zone) {
        return new Jdbc(query, load.withZone(zone));
    }

    @Override
    public Jdbc allowMissingColumns() {
        return new Jdbc(query, load.withMissingColumnsAllowed());
    }

    @Override
    public Jdbc minRows(long rows) {
        return new Jdbc(query, load.withMinRows(rows));
    }

    @Override
    public Jdbc onProgress(LongConsumer listener) {
        return new Jdbc(query, load.withProgress(listener));
    }

    /** Returns a description without the SQL or its parameters. */
    @Override
    public String toString() {
        return JdbcRows.NAME;
    }

    @Override
    RowSource rows() {
        return new JdbcRows(query, load);
    }
}
