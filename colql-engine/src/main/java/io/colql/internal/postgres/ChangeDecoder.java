package io.colql.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.internal.feed.Edit;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.jdbc.RowDecoder;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.postgres.SourceTable.Labels;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;
import org.postgresql.jdbc.PgArray;

/**
 * Turns one table's messages into edits. The stream words a value as a query's result does, so each row is put into a
 * result set of the driver's and read from there as a load reads it. No type has a second parser that could differ.
 */
final class ChangeDecoder {
    private final Sql sql;
    private final SourceTable table;
    private final TableSink sink;
    private final DefinitionWatch definition;
    private final TableReader reader;
    private final int[] keyColumns;

    /** For each of the table's columns, its place in the result set, or -1. */
    private final int[] sources;

    /** For each column of the result set, its place in a message's row. */
    private final int[] streamed;

    /** The columns of the result set that hold an enum's values. */
    private final int[] labelled;

    private final byte[][] current;
    private final RowDecoder decoder;

    /** Throws {@link ReloadNeeded} unless the stream's columns are those that were loaded. */
    ChangeDecoder(
            Sql sql,
            SourceTable table,
            List<Message.Column> columns,
            LoadSettings load,
            TableSink sink,
            DefinitionWatch definition,
            TableReader reader)
            throws SQLException {
        this.sql = sql;
        this.table = table;
        this.sink = sink;
        this.definition = definition;
        this.reader = reader;
        this.keyColumns = sink.keyPositions();
        this.sources = table.sources().stream().mapToInt(Integer::intValue).toArray();
        this.streamed = table.columns().stream()
                .mapToInt(column -> find(column, columns))
                .toArray();
        this.labelled = IntStream.range(0, streamed.length)
                .filter(column -> table.columns().get(column).labels() != Labels.NONE)
                .toArray();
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
    void read(byte type, ByteBuffer in) throws SQLException {
        boolean startsWithNew = in.get() == 'N';
        byte[][] first = Message.tuple(in);
        if (type == 'D') {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(first))));
        } else if (startsWithNew) {
            write(first, first, type == 'I');
        } else {
            in.get();
            write(first, Message.tuple(in), false);
        }
    }

    /** The row before has the key, and other columns only if the replica identity has them. */
    private void write(byte[][] before, byte[][] after, boolean inserts) throws SQLException {
        boolean whole = true;
        for (int place : streamed) {
            if (after[place] == Message.UNCHANGED && before[place] != null) {
                after[place] = before[place];
            }
            whole &= after[place] != Message.UNCHANGED;
        }
        checkLabels(after);
        if (!whole) {
            sink.add(Edit.read(() -> partOf(keyOf(before), after)));
            return;
        }
        boolean movesKey = before != after && !hasSameKey(before, after);
        if (movesKey) {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(before))));
        }
        show(after);
        sink.add(
                Edit.read(() -> inserts || movesKey ? new Edit.Insert(decoder.row()) : new Edit.Upsert(decoder.row())));
    }

    private void checkLabels(byte[][] row) throws SQLException {
        for (int column : labelled) {
            byte[] value = row[streamed[column]];
            if (value != null && value != Message.UNCHANGED) {
                String text = new String(value, UTF_8);
                boolean isOne = table.columns().get(column).labels() == Labels.ONE;
                for (Object label : isOne ? List.of(text) : labelsIn(text)) {
                    if (label instanceof String given) {
                        definition.checkLabel(sql, given);
                    }
                }
            }
        }
    }

    /** Only the driver reads every form of an array. */
    private List<?> labelsIn(String array) throws SQLException {
        Object[] labels =
                (Object[]) new PgArray(sql.connection().unwrap(BaseConnection.class), Oid.TEXT_ARRAY, array).getArray();
        return Arrays.asList(labels);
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
        return new Edit.Update(key, cells, given, () -> Edit.read(() -> completed(row)));
    }

    /**
     * Fetches the large values of a row that the table lacks. They may be newer than the change, and then a later one
     * brings them again. If the row is gone, a later change deletes it or moves its key, so it is left out.
     */
    private Edit completed(byte[][] row) {
        byte[][] key = Arrays.stream(keyColumns)
                .mapToObj(column -> row[streamed[sources[column]]])
                .toArray(byte[][]::new);
        byte[][] present = reader.fetch(key);
        if (present == null) {
            return new Edit.Delete(keyOf(row));
        }
        show(row);
        for (int i = 0; i < current.length; i++) {
            current[i] = current[i] == Message.UNCHANGED ? present[i] : current[i];
        }
        return new Edit.Upsert(decoder.row());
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
