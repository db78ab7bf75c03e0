package io.colql.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.internal.feed.Edit;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.postgres.SourceTable.Labels;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;

/** Turns one table's messages into edits. */
final class ChangeDecoder {
    private final Sql sql;
    private final SourceTable table;
    private final TableSink sink;
    private final DefinitionWatch definition;
    private final RowFetcher fetcher;
    private final int[] keyColumns;

    /** For each of the table's columns, its place among the source's, or -1. */
    private final int[] sources;

    /** For each of the source's columns, its place in a message's row. */
    private final int[] streamed;

    /** The source's columns that hold an enum's values. */
    private final int[] labelled;

    private final TextRow text;
    private final byte[][] current;

    /** Throws {@link ReloadNeeded} unless the stream's columns are those that were loaded. */
    ChangeDecoder(
            Sql sql,
            SourceTable table,
            List<Message.Column> columns,
            LoadSettings load,
            TableSink sink,
            DefinitionWatch definition,
            RowFetcher fetcher)
            throws SQLException {
        this.sql = sql;
        this.table = table;
        this.sink = sink;
        this.definition = definition;
        this.fetcher = fetcher;
        this.keyColumns = sink.keyPositions();
        this.sources = table.sources().stream().mapToInt(Integer::intValue).toArray();
        this.streamed = table.columns().stream()
                .mapToInt(column -> find(column, columns))
                .toArray();
        this.labelled = IntStream.range(0, streamed.length)
                .filter(column -> table.columns().get(column).labels() != Labels.NONE)
                .toArray();
        this.text = new TextRow(sql, table, load, sink);
        this.current = text.values;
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
    void read(byte type, ByteBuffer in, long transaction) throws SQLException {
        boolean startsWithNew = in.get() == 'N';
        byte[][] first = Message.tuple(in);
        if (type == 'D') {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(first))));
        } else if (startsWithNew) {
            write(first, first, type == 'I', transaction);
        } else {
            in.get();
            write(first, Message.tuple(in), false, transaction);
        }
    }

    /** The row before has the key, and other columns only if the replica identity has them. */
    private void write(byte[][] before, byte[][] after, boolean inserts, long transaction) throws SQLException {
        boolean whole = true;
        for (int place : streamed) {
            if (after[place] == Message.UNCHANGED && before[place] != null) {
                after[place] = before[place];
            }
            whole &= after[place] != Message.UNCHANGED;
        }
        checkLabels(after);
        boolean movesKey = before != after && !hasSameKey(before, after);
        // A large value that was fetched may be that of a later row with the key, so it must not move along with the
        // row.
        boolean keepsRow = !movesKey || (!whole && !sink.mayLackRows());
        if (!keepsRow) {
            sink.add(Edit.read(() -> new Edit.Delete(keyOf(before))));
        }
        if (whole) {
            selectRow(after);
            sink.add(Edit.readRow(sources.length, text::cell, inserts || movesKey));
        } else {
            sink.add(Edit.read(() -> partOf(keyOf(keepsRow ? before : after), after, transaction)));
        }
    }

    private void checkLabels(byte[][] row) throws SQLException {
        for (int column : labelled) {
            byte[] value = row[streamed[column]];
            if (value != null && value != Message.UNCHANGED) {
                String labels = new String(value, UTF_8);
                boolean isOne = table.columns().get(column).labels() == Labels.ONE;
                for (Object label : isOne ? List.of(labels) : labelsIn(labels)) {
                    if (label instanceof String given) {
                        definition.checkLabel(sql, given);
                    }
                }
            }
        }
    }

    /** Only the driver reads every form of an array. */
    private List<?> labelsIn(String array) throws SQLException {
        Object[] elements =
                (Object[]) new PgArray(sql.connection().unwrap(BaseConnection.class), Oid.TEXT_ARRAY, array).getArray();
        return Arrays.asList(elements);
    }

    private Edit partOf(List<?> key, byte[][] row, long transaction) {
        selectRow(row);
        @Nullable Object[] cells = new Object[sources.length];
        BitSet given = new BitSet();
        for (int column = 0; column < cells.length; column++) {
            if (sources[column] < 0 || current[sources[column]] != Message.UNCHANGED) {
                cells[column] = text.cell(column);
                given.set(column);
            }
        }
        return new Edit.Update(key, cells, given, () -> Edit.read(() -> completed(row, transaction)));
    }

    /**
     * Fetches the large values of a row that the table lacks. They may be newer than the change, and then a later one
     * brings them again. If the row is gone, a later change deletes it or moves its key, so it is left out.
     */
    private Edit completed(byte[][] row, long transaction) {
        byte[][] key = Arrays.stream(keyColumns)
                .mapToObj(column -> row[streamed[sources[column]]])
                .toArray(byte[][]::new);
        byte[][] present = fetcher.fetch(key, transaction);
        if (present == null) {
            return new Edit.Delete(keyOf(row));
        }
        selectRow(row);
        for (int i = 0; i < current.length; i++) {
            current[i] = current[i] == Message.UNCHANGED ? present[i] : current[i];
        }
        return Edit.readRow(sources.length, text::cell, false);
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
        selectRow(row);
        @Nullable Object[] key = new Object[keyColumns.length];
        for (int part = 0; part < key.length; part++) {
            key[part] = text.cell(keyColumns[part]);
        }
        return Arrays.asList(key);
    }

    /** Makes a row the one whose text is read. */
    private void selectRow(byte[][] row) {
        for (int i = 0; i < streamed.length; i++) {
            current[i] = row[streamed[i]];
        }
    }
}
