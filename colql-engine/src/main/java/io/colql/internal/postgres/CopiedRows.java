package io.colql.internal.postgres;

import io.colql.ColqlException;
import io.colql.internal.feed.Edit;
import io.colql.internal.feed.RowPlace;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.postgres.SourceTable.Column;
import io.colql.internal.postgres.SourceTable.Labels;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.write.KeyedEditor;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads all of a table's rows by a binary {@code COPY}, straight into stores. Each row is a message: a count of its
 * values, and then each value after its length, which is -1 for null.
 */
final class CopiedRows {
    /** A signature, flags and the length of an extension that no version has, which come before the first row. */
    private static final int HEADER_BYTES = 19;

    private static final int ROWS_AT_A_TIME = 4096;
    private static final long BYTES_AT_A_TIME = 2L << 20;

    private final SourceTable source;
    private final TableSink sink;
    private final List<StoredColumn> key;
    private final TextRow text;
    private final CopyOut copy;

    // For each of the followed table's columns: the column, its place in the source, and its reader unless it is text.
    private final StoredColumn[] columns;
    private final int[] sources;
    private final @Nullable BinaryCell[] binary;

    private boolean hasHeader = true;

    /** Starts the copy, which must then be read to its end. */
    CopiedRows(Sql sql, SourceTable source, LoadSettings load, TableSink sink) throws SQLException {
        this.source = source;
        this.sink = sink;
        this.key = sink.key().stream().map(sink.shape()::column).toList();
        this.text = new TextRow(sql, source, load, sink);
        this.columns = sink.shape().columns().toArray(StoredColumn[]::new);
        this.sources = source.sources().stream().mapToInt(Integer::intValue).toArray();
        this.binary = new BinaryCell[columns.length];
        StringJoiner query = new StringJoiner(", ", "copy (select ", source.from() + ") to stdout (format binary)");
        for (int column = 0; column < columns.length; column++) {
            if (sources[column] != SourceColumns.MISSING) {
                Column given = source.columns().get(sources[column]);
                binary[column] = BinaryCell.of(given.baseType(), columns[column]);
                String name = Sql.identifier(given.name());
                // Unlike a cast, concat formats a value as the stream does. An enum's binary form is its text.
                query.add(
                        binary[column] != null || given.labels() == Labels.ONE
                                ? name
                                : "case when num_nulls(" + name + ") = 0 then concat(" + name + ") end");
            }
        }
        this.copy = sql.connection().unwrap(PGConnection.class).getCopyAPI().copyOut(query.toString());
    }

    /** Returns all rows in one store. It fails at the first that the table refuses, without saying which. */
    Store readWhole() throws SQLException {
        StoreEditor editor = sink.shape().newStore();
        for (ByteBuffer row = next(); row != null; row = next()) {
            append(row, editor);
        }
        return finish(editor);
    }

    /** Gives the rows to a reload, a few at a time. */
    void readIntoReload() throws SQLException {
        List<ByteBuffer> rows = new ArrayList<>();
        long bytes = 0;
        long first = 1;
        for (ByteBuffer row = next(); row != null; row = next()) {
            rows.add(row);
            bytes += row.capacity();
            if (rows.size() == ROWS_AT_A_TIME || bytes >= BYTES_AT_A_TIME) {
                add(rows, first);
                first += rows.size();
                rows.clear();
                bytes = 0;
            }
        }
        add(rows, first);
    }

    /** If the table refuses one of the rows, it halves them until it knows which. */
    private void add(List<ByteBuffer> rows, long first) {
        Store store;
        try {
            StoreEditor editor = sink.shape().newStore();
            rows.forEach(row -> append(row, editor));
            store = finish(editor);
        } catch (RuntimeException refusal) {
            if (rows.size() == 1) {
                sink.at(new RowPlace(source.name(), first));
                sink.add(refusalOf(rows.get(0), refusal));
            } else {
                int half = rows.size() / 2;
                add(rows.subList(0, half), first);
                add(rows.subList(half, rows.size()), first + half);
            }
            return;
        }
        sink.addAll(store, row -> new RowPlace(source.name(), first + row));
    }

    /** Returns the next row, at its first value's length, or null at the end. */
    private @Nullable ByteBuffer next() throws SQLException {
        for (byte[] bytes = copy.readFromCopy(); bytes != null; bytes = copy.readFromCopy()) {
            ByteBuffer row = ByteBuffer.wrap(bytes).position(hasHeader ? HEADER_BYTES : 0);
            hasHeader = false;
            if (row.getShort() >= 0) {
                return row;
            }
        }
        return null;
    }

    /** Gives the cells that can be read too, since they may show that the table would not keep the row anyway. */
    private Edit refusalOf(ByteBuffer row, RuntimeException cause) {
        @Nullable Object[] cells = new Object[columns.length];
        BitSet given = new BitSet();
        for (int column = 0, at = row.position(); column < columns.length; at = after(row, at, column++)) {
            try {
                StoreEditor scratch = sink.shape().newStore();
                write(row, at, column, scratch);
                Object value =
                        columns[column].codec().read(scratch.column(column).toColumn(), 0);
                cells[column] = value == null ? null : columns[column].toComponent(value);
                given.set(column);
            } catch (ColqlException unfit) {
                // The cause names the first such.
            }
        }
        return new Edit.Unreadable(cause, cells, given);
    }

    private void append(ByteBuffer row, StoreEditor editor) {
        for (int column = 0, at = row.position(); column < columns.length; at = after(row, at, column++)) {
            write(row, at, column, editor);
        }
        editor.endRows(1);
    }

    /** Returns where the next column's length is, given where this one's is. */
    private int after(ByteBuffer row, int at, int column) {
        return sources[column] == SourceColumns.MISSING ? at : at + Integer.BYTES + Math.max(0, row.getInt(at));
    }

    private void write(ByteBuffer row, int at, int column, StoreEditor editor) {
        int length = sources[column] == SourceColumns.MISSING ? -1 : row.getInt(at);
        int start = at + Integer.BYTES;
        BinaryCell cell = binary[column];
        try {
            if (length < 0) {
                columns[column].write(editor, editor.nextRow(), null);
            } else if (cell != null) {
                ColumnEditor cells = editor.column(column);
                cells.set(editor.nextRow(), cell.read(row, start, length, cells));
            } else {
                byte[] value = new byte[length];
                row.get(start, value);
                text.values[sources[column]] = value;
                columns[column].write(editor, editor.nextRow(), text.cell(column));
            }
        } catch (ColqlException refusal) {
            throw LoadException.in(refusal, sink.table(), columns[column].name());
        }
    }

    private Store finish(StoreEditor editor) {
        KeyedEditor.construct(sink.shape(), key, editor, IntStream.range(0, editor.nextRow()));
        return editor.toStore();
    }
}
