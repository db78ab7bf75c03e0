package io.colql.internal.snapshot;

import io.colql.Schema;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.table.Table;
import io.colql.internal.util.Messages;
import io.colql.internal.version.Version;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes and reads snapshots. */
public final class Snapshots {
    private Snapshots() {}

    public static void write(Table<?> table, OutputStream out) {
        // The moment is read first, so that the rows are no older than it says.
        Instant moment = table.sourceMoment();
        Version version = table.version().readable();
        FormatWriter.write(table.shape(), version.store(), new Progress(moment, version.position()).text(), out);
    }

    /** Reads a snapshot into the table that a function makes for its columns, and returns that. */
    public static <R> R read(InputStream in, Function<Schema, R> newTable, Function<R, Table<?>> engineOf) {
        SnapshotReader snapshot = open(new ByteSource(in, null));
        R result = newTable.apply(snapshot.schema());
        Table<?> table = engineOf.apply(result);
        replaceRows(table, () -> snapshot);
        return result;
    }

    public static void restore(Table<?> table, InputStream in) {
        replaceRows(table, () -> open(new ByteSource(in, table.shape().table())));
    }

    private static void replaceRows(Table<?> table, Supplier<SnapshotReader> opener) {
        AtomicReference<@Nullable String> position = new AtomicReference<>();
        AtomicReference<@Nullable Instant> moment = new AtomicReference<>();
        Consumer<StoreEditor> loader = editor -> {
            SnapshotReader snapshot = opener.get();
            load(snapshot, table.shape(), editor);
            Progress saved = Progress.parse(snapshot.position());
            moment.set(saved.moment());
            // A feed that went on from there would never fill the columns that the snapshot lacks.
            if (snapshot.schema().columns().equals(table.shape().schema().columns())) {
                position.set(saved.position());
            }
        };
        table.writer().replaceRows(loader, position::get);
        table.takeSourceMomentFrom(moment::get);
    }

    private static SnapshotReader open(ByteSource source) {
        byte[] magic = source.readAtMost(Packets.MAGIC.length);
        if (Arrays.equals(magic, Packets.MAGIC)) {
            return new FormatReader(source);
        }
        if (Arrays.equals(magic, TypeScriptReader.MAGIC)) {
            return new TypeScriptReader(source);
        }
        boolean cutShort = Arrays.mismatch(magic, Packets.MAGIC) == magic.length
                || Arrays.mismatch(magic, TypeScriptReader.MAGIC) == magic.length;
        throw cutShort ? source.truncated() : source.unrecognized();
    }

    private static void load(SnapshotReader snapshot, Shape<?> shape, StoreEditor editor) {
        List<StoredColumn> added = addedColumns(snapshot.schema(), shape);

        snapshot.readColumns(shape, editor);
        // Only now is the row count known to be more than a claim.
        for (StoredColumn missing : added) {
            ColumnEditor column = editor.column(missing.position());
            for (int row = 0; row < snapshot.rows(); row++) {
                column.setNull(row);
            }
        }
        editor.endRows(snapshot.rows());
        shape.construct(editor, IntStream.range(0, snapshot.rows()));
    }

    /** Matches columns by name, and returns those that only the table has. */
    private static List<StoredColumn> addedColumns(Schema saved, Shape<?> shape) {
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
        List<StoredColumn> added = shape.columns().stream()
                .filter(column -> !saved.columns().containsKey(column.name()))
                .toList();
        for (StoredColumn column : added) {
            if (!column.codec().type().isNullable()) {
                throw SnapshotReader.mismatch(
                        shape, column.name(), "the snapshot lacks this column, and it is not nullable", null);
            }
        }
        return added;
    }
}
