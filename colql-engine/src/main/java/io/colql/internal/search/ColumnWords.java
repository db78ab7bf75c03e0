package io.colql.internal.search;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.chars.CharArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words of one column at one moment. The first layer has most rows, and each later one has rows that were written
 * since, which it hides in those before it. Immutable.
 *
 * @param lengths by page and row, the length of its text
 * @param rowLimit it covers the row ids below this
 * @param sequence it covers the logged updates up to the write with this number
 */
record ColumnWords(List<Layer> layers, char[][] lengths, int rowLimit, long sequence) {
    static final ColumnWords EMPTY = new ColumnWords(List.of(), new char[0][], 0, Long.MIN_VALUE);

    int length(int row) {
        return lengths[Layout.pageOf(row)][Layout.offsetOf(row)];
    }

    /** Returns these words with those of some rows that were read anew, each batch as a layer. */
    ColumnWords plus(List<Inverter.Batch> batches, int newRowLimit, long newSequence) {
        char[][] pages = withRoom(lengths, newRowLimit);
        RowSet replaced = new RowSet(rowLimit);
        for (Inverter.Batch batch : batches) {
            for (int i = 0; i < batch.rows().length; i++) {
                int row = batch.rows()[i];
                int page = Layout.pageOf(row);
                if (page < lengths.length && pages[page] == lengths[page]) {
                    pages[page] = lengths[page].clone();
                }
                pages[page][Layout.offsetOf(row)] = batch.lengths()[i];
                if (row < rowLimit) {
                    replaced.add(row);
                }
            }
        }
        List<Layer> all = new ArrayList<>(replaced.size() == 0 ? layers : hiding(replaced));
        batches.forEach(batch -> all.add(new Layer(batch.lists(), null)));
        return new ColumnWords(all, pages, newRowLimit, newSequence);
    }

    /** Returns pages for so many rows, sharing those that are given and large enough. A small table's is short. */
    private static char[][] withRoom(char[][] given, int rowLimit) {
        char[][] pages = new char[Layout.unitsFor(rowLimit, Layout.PAGE_ROWS)][];
        for (int page = 0; page < pages.length; page++) {
            int rows = Math.min(Layout.PAGE_ROWS, rowLimit - Layout.firstRowOf(page));
            char[] old = page < given.length ? given[page] : CharArrays.EMPTY_ARRAY;
            pages[page] = old.length >= rows ? old : Arrays.copyOf(old, rows);
        }
        return pages;
    }

    private List<Layer> hiding(RowSet rows) {
        return layers.stream().map(layer -> layer.hiding(rows)).toList();
    }

    /**
     * Merges the newest layers for as long as they have together half the entries of the one before. That leaves few
     * layers, and merges each row only a few times. The first layer is left to a rebuild.
     */
    ColumnWords withFewLayers() {
        int first = layers.size() - 1;
        for (long entries = 0; first > 1; first--) {
            entries += layers.get(first).lists().entries();
            if (2 * entries < layers.get(first - 1).lists().entries()) {
                break;
            }
        }
        if (first == layers.size() - 1) {
            return this;
        }
        List<Layer> fewer = new ArrayList<>(layers.subList(0, first));
        fewer.add(Layer.merge(layers.subList(first, layers.size()), null, rowLimit));
        return new ColumnWords(fewer, lengths, rowLimit, sequence);
    }

    /** Returns one layer of a store's live rows: under their own ids or, with a function, under new ones. */
    ColumnWords merged(Store store, @Nullable IntUnaryOperator newId, int newRowLimit) {
        List<Layer> live = store.deletedRows() == 0 ? layers : hiding(RowSet.deletedIn(store));
        char[][] pages = newId == null ? lengths : withRoom(EMPTY.lengths, newRowLimit);
        for (int row = 0; newId != null && row < rowLimit; row++) {
            if (store.isLive(row)) {
                int id = newId.applyAsInt(row);
                pages[Layout.pageOf(id)][Layout.offsetOf(id)] = (char) length(row);
            }
        }
        List<Layer> one = new ArrayList<>(List.of(Layer.merge(live, newId, newRowLimit)));
        return new ColumnWords(one, pages, newRowLimit, EMPTY.sequence);
    }

    /** Returns its heap together with that of the words that it was patched from, which share most of it. */
    long bytesWith(ColumnWords earlier) {
        long lengthBytes = Stream.concat(Arrays.stream(lengths), Arrays.stream(earlier.lengths))
                .distinct()
                .mapToLong(page -> HeapSize.ofArray(page.length, Character.BYTES))
                .sum();
        return lengthBytes
                + layers.stream().mapToLong(layer -> layer.lists().bytes()).sum()
                + RowSet.bytes(layers.stream()
                        .map(Layer::hidden)
                        .filter(Objects::nonNull)
                        .toList());
    }
}
