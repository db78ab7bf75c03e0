package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** How many rows have each element of a collection: the facets of tags, without repeating a row for each. */
public final class ElementCounts {
    private final ElementNumbers elements = new ElementNumbers();
    private long[] counts = LongArrays.EMPTY_ARRAY;

    private ElementCounts() {}

    public static ElementCounts of(RowCursor rows, CellSource collection) {
        ElementCounts result = new ElementCounts();
        for (Batch batch = new Batch(); rows.next(batch); ) {
            batch.check(collection);
            int count = batch.readNonNull(collection);
            result.add(collection.pool(), batch.buffer(count), count);
        }
        return result;
    }

    private void add(ValuePool pool, long[] codes, int count) {
        for (int i = 0; i < count; i++) {
            int size = elements.of(pool, codes[i]);
            counts = LongArrays.grow(counts, elements.size());
            int[] numbers = elements.found();
            for (int element = 0; element < size; element++) {
                counts[numbers[element]]++;
            }
        }
    }

    /** Takes in the counts of later rows, and returns these. */
    public ElementCounts merge(ElementCounts later) {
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
