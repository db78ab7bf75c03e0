package io.colql.internal.postgres;

import io.colql.internal.feed.Edit;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.jdbc.RowDecoder;
import io.colql.internal.load.LoadSettings;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Tuple;

/**
 * Turns one table's messages into edits. The stream words a value as a query's result does, so each row is put into a
 * result set of the driver's and read from there as a load reads it. No type has a second parser that could differ.
 */
final class ChangeDecoder {
    private final TableSink sink;
    private final int[] keyColumns;

    /** For each of the table's columns, its place in the result set, or -1. */
    private final int[] sources;

    /** For each column of the result set, its place in a message's row. */
    private final int[] streamed;

    private final byte[][] current;
    private final RowDecoder decoder;

    /** Throws {@link ReloadNeeded} unless the stream's columns are those that were loaded. */
    ChangeDecoder(Sql sql, SourceTable table, List<Message.Column> columns, LoadSettings load, TableSink sink)
            throws SQLException {
        this.sink = sink;
        this.keyColumns = sink.keyPositions();
        this.sources = table.sources().stream().mapToInt(Integer::intValue).toArray();
        this.streamed = table.columns().stream()
                .mapToInt(column -> find(column, columns))
                .toArray();
        if (!Arrays.stream(keyColumns)
                .allMatch(key -> columns.get(streamed[sources[key]]).inIdentity())) {
            throw new ReloadNeeded("the replica identity has changed");
        }
        this.current = new byte[streamed.length][];
        Field[] fields = table.columns().stream().map(ChangeDecoder::fieldOf).toArray(Field[]::new);
        // The statement holds nothing on the server, and ends with the connection.
        ResultSet result = sql.connection()
                .createStatement()
                .unwrap(BaseStatement.class)
                .createDriverResultSet(fields, List.of(new Tuple(current)));
        this.decoder = RowDecoder.of(sink.table(), sink.schema(), load, result);
        result.next();
    }

    /** The constructor's length is an int up to pgjdbc 42.7.11 and a short by 42.7.13. Reflection widens a short to either. */
    private static Field fieldOf(SourceTable.Column column) {
        try {
            for (Constructor<?> constructor : Field.class.getConstructors()) {
                if (constructor.getParameterCount() == 4) {
                    return (Field)
                            constructor.newInstance(column.name(), column.baseType(), (short) 0, column.baseModifier());
                }
            }
            throw new NoSuchMethodException("Field(name, type, length, modifier)");
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of pgjdbc is not supported", e);
        }
    }

    private static int find(SourceTable.Column loaded, List<Message.Column> columns) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name().equals(loaded.name())
                        && columns.get(i).type() == loaded.type()
                        && columns.get(i).modifier() == loaded.modifier())
                .findFirst()
                .orElseThrow(() -> new ReloadNeeded("a column has changed"));
    }

    /** Reads an insert, update or delete, from after its relation's id. */
    void read(byte type, ByteBuffer in) {
        boolean startsWithNew = in.get() == 'N';
        byte[][] first = Message.tuple(in);
        if (type == 'D') {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(first))));
        } else if (startsWithNew) {
            write(first, first);
        } else {
            in.get();
            write(first, Message.tuple(in));
        }
    }

    /** The row before has the key, and other columns only if the replica identity has them. */
    private void write(byte[][] before, byte[][] after) {
        boolean whole = true;
        for (int place : streamed) {
            if (after[place] == Message.UNCHANGED && before[place] != null) {
                after[place] = before[place];
            }
            whole &= after[place] != Message.UNCHANGED;
        }
        if (!whole) {
            sink.add(Edit.read(() -> partOf(keyOf(before), after)));
            return;
        }
        if (before != after && !hasSameKey(before, after)) {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(before))));
        }
        show(after);
        sink.add(Edit.read(() -> new Edit.Upsert(decoder.row())));
    }

    private Edit partOf(List<?> key, byte[][] row) {
        show(row);
        @Nullable Object[] cells = new Object[sources.length];
        BitSet given = new BitSet();
        for (int column = 0; column < cells.length; column++) {
            if (sources[column] < 0 || current[sources[column]] != Message.UNCHANGED) {
                cells[column] = decoder.cell(column);
                given.set(column);
            }
        }
        return new Edit.Update(key, cells, given, true);
    }

    private boolean hasSameKey(byte[][] before, byte[][] after) {
        for (int column : keyColumns) {
            int place = streamed[sources[column]];
            if (!Arrays.equals(before[place], after[place])) {
                return false;
            }
        }
        return true;
    }

    private List<?> keyOf(byte[][] row) {
        show(row);
        @Nullable Object[] key = new Object[keyColumns.length];
        for (int part = 0; part < key.length; part++) {
            key[part] = decoder.cell(keyColumns[part]);
        }
        return Arrays.asList(key);
    }

    /** Makes a row the result set's current one. */
    private void show(byte[][] row) {
        for (int i = 0; i < streamed.length; i++) {
            current[i] = row[streamed[i]];
        }
    }
}
