package io.colql.internal.search;

import io.colql.internal.index.UpdateLog;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Brings a column's words up to a store, by reading the rows that they lack in batches, which may run side by side. */
final class WordUpdate {
    private static final int BATCH_ROWS = Tuning.SORT_TASK_ROWS / 8;

    private final ColumnWords known;
    private final long sequence;
    private final Texts texts;
    private final Store store;
    private final int[] updated;
    private final Inverter.Batch[] batches;

    WordUpdate(ColumnWords known, UpdateLog log, Texts texts, Store store) {
        this.known = known;
        this.sequence = log.newestSequence();
        this.texts = texts;
        this.store = store;
        this.updated = log.after(known.sequence()).rowsBelow(known.rowLimit());
        this.batches = new Inverter.Batch[Math.max(1, Layout.unitsFor(rowCount(), BATCH_ROWS))];
    }

    private int rowCount() {
        return updated.length + store.rowLimit() - known.rowLimit();
    }

    int batches() {
        return batches.length;
    }

    void read(int batch) {
        // A patch may also serve an earlier version, in which a row is not yet deleted. A first build never does.
        boolean skipsDeleted = known.layers().isEmpty();
        int[] rows = IntStream.range(batch * BATCH_ROWS, Math.min(rowCount(), (batch + 1) * BATCH_ROWS))
                .map(i -> i < updated.length ? updated[i] : known.rowLimit() + i - updated.length)
                .filter(row -> !skipsDeleted || store.isLive(row))
                .toArray();
        batches[batch] = Inverter.invert(texts, rows, store.rowLimit());
    }

    /** Returns the store's words, once every batch is read. */
    ColumnWords result() {
        return known.plus(Arrays.asList(batches), store.rowLimit(), sequence);
    }

    ColumnWords run() {
        IntStream.range(0, batches.length).forEach(this::read);
        return result();
    }
}
