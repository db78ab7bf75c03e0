package io.colql.internal.kafka;

import io.colql.internal.feed.TableSink;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows which cells hold an array that PostgreSQL may store apart from its row. An update that leaves such an array alone
 * does not log it, and for some types of element Debezium then sends null in place of its placeholder.
 */
final class LargeArrays {
    /** Arrays are moved out of a row of over 2 kB, the largest first. */
    private static final int LARGE_ELEMENTS = 100;

    private record Cell(List<?> key, int column) {}

    private final TableSink sink;
    private final MessageKeys keys;
    private final List<StoredColumn> arrays;
    private final Set<Cell> large = new HashSet<>();
    private boolean knowsTable;

    LargeArrays(TableSink sink, MessageKeys keys) {
        this.sink = sink;
        this.keys = keys;
        this.arrays = sink.shape().columns().stream()
                .filter(column -> column.type().elementType() != null)
                .toList();
    }

    boolean holds(List<?> key, int column) {
        knowTable();
        return large.contains(new Cell(key, column));
    }

    /** Notes a row's new cells. One that is neither a collection nor null stays as it was. */
    void upserted(@Nullable Object[] cells) {
        for (StoredColumn column : arrays) {
            knowTable();
            Object value = cells[column.position()];
            if (value instanceof Collection<?> array && array.size() >= LARGE_ELEMENTS) {
                large.add(new Cell(keys.in(cells), column.position()));
            } else if (!large.isEmpty() && (value == null || value instanceof Collection)) {
                large.remove(new Cell(keys.in(cells), column.position()));
            }
        }
    }

    void deleted(List<?> key) {
        arrays.forEach(column -> large.remove(new Cell(key, column.position())));
    }

    /** A run that goes on from a position starts with rows whose messages it has not seen. */
    private void knowTable() {
        if (knowsTable) {
            return;
        }
        knowsTable = true;
        Store store = sink.store();
        List<StoredColumn> read = new ArrayList<>(arrays);
        sink.key().forEach(name -> read.add(sink.shape().column(name)));
        @Nullable Object[] cells = new Object[store.columnCount()];
        for (int row = 0; row < store.rowLimit(); row++) {
            if (store.isLive(row)) {
                for (StoredColumn column : read) {
                    cells[column.position()] = column.codec().read(column.in(store), row);
                }
                upserted(cells);
            }
        }
    }
}
