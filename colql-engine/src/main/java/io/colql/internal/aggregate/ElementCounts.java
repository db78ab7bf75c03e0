package io.colql.internal.aggregate;

import io.colql.internal.index.ElementLists;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** How many rows have each element of a collection: the facets of tags, without repeating a row for each. */
public final class ElementCounts {
    /** Reading a row's elements costs as much as passing over about this many rows of an index's lists. */
    private static final int LISTED_ROWS_PER_READ = 16;

    /** Lists differ much in length, so each thread takes several shares of them. */
    private static final int SHARES = 16;

    /** A collection with more elements is read once for all the rows that share it, as those of a relation's key do. */
    private static final int FEW_ELEMENTS = 64;

    private final ElementNumbers elements = new ElementNumbers();
    private long[] counts = LongArrays.EMPTY_ARRAY;

    private ElementCounts() {}

    /** Counts by reading each row's elements. */
    public static ElementCounts of(Runs rows, CellSource collection) {
        return rows.fold(run -> of(run, collection), ElementCounts::merge);
    }

    /** Returns whether the rows may be so many that an index's lists count them faster. */
    public static boolean prefersLists(Runs rows, Store store) {
        return rows.ascending()
                && rows.expectedRows() >= Math.min(Runs.MANY_ROWS, store.liveRows() / LISTED_ROWS_PER_READ);
    }

    /**
     * Counts ascending rows in an index's lists. Only the first row of each list is read, which gives the elements their
     * order, and the rows that the index does not cover.
     */
    public static ElementCounts of(Runs rows, CellSource collection, ElementLists lists, Store store) {
        long[] counted = maskOf(rows, store);
        if (Masks.count(counted) < store.liveRows() / LISTED_ROWS_PER_READ) {
            return of(counted, collection);
        }
        long[] read = new long[counted.length];
        for (int row : lists.uncoveredRows()) {
            Masks.set(read, row);
        }
        Masks.and(read, counted);
        Masks.andNot(counted, read);
        for (int list = 0; list < lists.size(); list++) {
            int first = lists.firstIn(list, counted);
            if (first >= 0) {
                Masks.set(read, first);
            }
        }
        Masks.andNot(counted, read);
        ElementCounts result = of(read, collection);
        SegmentFold.forEach(SHARES, rows.threads(), share -> {
            for (int list = share; list < lists.size(); list += SHARES) {
                int number = result.elements.find(lists.element(list));
                if (number >= 0) {
                    result.counts[number] += lists.countIn(list, counted);
                }
            }
        });
        return result;
    }

    /** Runs never share a page, so their threads write different words. */
    private static long[] maskOf(Runs rows, Store store) {
        long[] mask = new long[store.pageCount() * Layout.MASK_WORDS];
        SegmentFold.forEach(rows.count(), rows.threads(), run -> {
            RowCursor cursor = rows.cursors().apply(run);
            for (Batch batch = new Batch(); cursor.next(batch); ) {
                if (batch.pageIndex() == Batch.LISTED) {
                    for (int i = 0; i < batch.size(); i++) {
                        Masks.set(mask, batch.row(i));
                    }
                } else {
                    System.arraycopy(batch.mask(), 0, mask, batch.pageIndex() * Layout.MASK_WORDS, Layout.MASK_WORDS);
                }
            }
        });
        return mask;
    }

    private static ElementCounts of(long[] mask, CellSource collection) {
        int[] rows = new int[Masks.count(mask)];
        Masks.positions(mask, 0, rows, 0);
        return of(new ListCursor(rows), collection);
    }

    private static ElementCounts of(RowCursor rows, CellSource collection) {
        ElementCounts result = new ElementCounts();
        Long2LongOpenHashMap repeats = new Long2LongOpenHashMap(0);
        for (Batch batch = new Batch(); rows.next(batch); ) {
            batch.check(collection);
            int count = batch.readNonNull(collection);
            long[] codes = batch.buffer(count);
            for (int i = 0; i < count; i++) {
                if (!repeats.isEmpty() && repeats.containsKey(codes[i])) {
                    repeats.addTo(codes[i], 1);
                } else if (result.add(collection.pool(), codes[i], 1) > FEW_ELEMENTS) {
                    repeats.put(codes[i], 0);
                }
            }
        }
        repeats.forEach((code, times) -> {
            if (times > 0) {
                result.add(collection.pool(), code, times);
            }
        });
        return result;
    }

    /** Counts a collection for so many rows, and returns how many elements it has. */
    private int add(ValuePool pool, long code, long rows) {
        int size = elements.of(pool, code);
        counts = LongArrays.grow(counts, elements.size());
        int[] numbers = elements.found();
        for (int element = 0; element < size; element++) {
            counts[numbers[element]] += rows;
        }
        return size;
    }

    /** Takes in the counts of later rows, and returns these. */
    private ElementCounts merge(ElementCounts later) {
        counts = LongArrays.grow(counts, size() + later.size());
        for (int number = 0; number < later.size(); number++) {
            byte[] element = later.element(number);
            counts[elements.add(element, 0, element.length)] += later.count(number);
        }
        return this;
    }

    /** Returns the number of elements. They are numbered in the order of their first rows. */
    public int size() {
        return elements.size();
    }

    public byte[] element(int number) {
        return elements.element(number);
    }

    public long count(int number) {
        return counts[number];
    }
}
