package io.colql.internal.snapshot;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.table.Table;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Messages;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes and reads snapshots. */
public final class Snapshots {
    private Snapshots() {}

    public static void write(Table<?> table, OutputStream out) {
        FormatWriter.write(table.shape(), table.version().store(), out);
    }

    public static ColTable<Row> read(InputStream in) {
        SnapshotReader snapshot = open(new ByteSource(in, null));
        ColTable<Row> result = ColTable.builder(snapshot.schema()).build();
        Table<Row> table = TableAccess.of(result);
        table.replaceStore(() -> load(snapshot, table.shape()));
        return result;
    }

    public static void restore(Table<?> table, InputStream in) {
        table.replaceStore(() -> load(open(new ByteSource(in, table.shape().table())), table.shape()));
    }

    private static SnapshotReader open(ByteSource source) {
        byte[] magic = source.readAtMost(Frames.MAGIC.length);
        if (Arrays.equals(magic, Frames.MAGIC)) {
            return new FormatReader(source);
        }
        if (Arrays.equals(magic, TypeScriptReader.MAGIC)) {
            return new TypeScriptReader(source);
        }
        boolean cutShort = Arrays.mismatch(magic, Frames.MAGIC) == magic.length
                || Arrays.mismatch(magic, TypeScriptReader.MAGIC) == magic.length;
        throw cutShort ? source.truncated() : source.unrecognized();
    }

    private static Store load(SnapshotReader snapshot, Shape<?> shape) {
        int[] added = addedColumns(snapshot.schema(), shape);
        StoreEditor editor = new StoreEditor(shape.table(), shape.emptyStore());
        snapshot.readColumns(shape, editor);
        // Only now is the row count known to be more than a claim.
        for (int index : added) {
            ColumnEditor column = editor.column(index);
            for (int row = 0; row < snapshot.rows(); row++) {
                column.setNull(row);
            }
        }
        editor.endRows(snapshot.rows());
        shape.construct(editor, IntStream.range(0, snapshot.rows()));
        return editor.toStore();
    }

    /** Matches columns by name, and returns the positions of those that only the table has. */
    private static int[] addedColumns(Schema saved, Shape<?> shape) {
        for (String name : saved.names()) {
            if (!shape.schema().columns().containsKey(name)) {
                throw SnapshotReader.mismatch(
                        shape,
                        Messages.list(List.of(name)),
                        "the snapshot has this column, but the table has only "
                                + Messages.list(shape.schema().names()),
                        null);
            }
        }
        int[] added = IntStream.range(0, shape.columnCount())
                .filter(index -> !saved.columns().containsKey(shape.nameOf(index)))
                .toArray();
        for (int index : added) {
            if (!shape.codec(index).type().isNullable()) {
                throw SnapshotReader.mismatch(
                        shape, shape.nameOf(index), "the snapshot lacks this column, and it is not nullable", null);
            }
        }
        return added;
    }
}
