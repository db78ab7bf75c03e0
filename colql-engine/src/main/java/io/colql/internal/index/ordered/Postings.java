package io.colql.internal.index.ordered;

import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.util.HeapSize;

/**
 * Where a build of a collection has the rows of each element. The rows of empty collections come first.
 *
 * @param ends where those end, and then where each element's do, by its number
 */
record Postings(ElementNumbers elements, int[] ends) {
    int[] positionsOf(byte[] element) {
        int number = elements.find(element);
        return number < 0 ? new int[2] : new int[] {ends[number], ends[number + 1]};
    }

    int[] positionsOfEmpty() {
        return new int[] {0, ends[0]};
    }

    long bytes() {
        return elements.bytes() + HeapSize.of(ends);
    }
}
