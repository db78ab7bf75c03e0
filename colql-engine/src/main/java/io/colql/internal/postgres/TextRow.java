package io.colql.internal.postgres;

import io.colql.internal.feed.TableSink;
import io.colql.internal.jdbc.RowDecoder;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.postgres.SourceTable.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;

/**
 * Reads values that the server has formatted as text. It puts them into a result set of the driver's, and reads them from
 * there as a JDBC load does, so that no type has a second parser of its text.
 */
final class TextRow {
    private static final byte[] ONE = {'1'};
    private static final byte[] TRUE = {'t'};

    /** The values that are read next, in the order of the source's columns. */
    final byte[][] values;

    private final int[] bits;
    private final RowDecoder decoder;

    TextRow(Sql sql, SourceTable table, LoadSettings load, TableSink sink) throws SQLException {
        this.values = new byte[table.columns().size()][];
        this.bits = IntStream.range(0, values.length)
                .filter(i -> isOneBit(table.columns().get(i)))
                .toArray();
        Field[] fields = table.columns().stream().map(TextRow::fieldOf).toArray(Field[]::new);
        // The statement holds nothing on the server, and ends with the connection.
        ResultSet result = sql.connection()
                .createStatement()
                .unwrap(BaseStatement.class)
                .createDriverResultSet(fields, List.of(new Tuple(values)));
        this.decoder = RowDecoder.of(sink.table(), sink.schema(), load, result);
        result.next();
    }

    /** Of a type's modifier, only the length of a string of bits matters: a load reads a single bit as a boolean. */
    private static boolean isOneBit(Column column) {
        return column.baseType() == Oid.BIT && column.baseModifier() == 1;
    }

    private static Field fieldOf(Column column) {
        return new Field(column.name(), isOneBit(column) ? Oid.BOOL : column.baseType());
    }

    /** Returns the value for one of the followed table's columns. */
    @Nullable
    Object cell(int column) {
        for (int bit : bits) {
            if (Arrays.equals(values[bit], ONE)) {
                values[bit] = TRUE;
            }
        }
        return decoder.cell(column);
    }
}
