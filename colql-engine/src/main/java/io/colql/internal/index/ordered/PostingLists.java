package io.colql.internal.index.ordered;

import io.colql.internal.index.ElementLists;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A collection's build, as lists to count in. */
record PostingLists(OrderedIndex index, Postings postings, int[] rows, Store store) implements ElementLists {
    @Override
    public int size() {
        return postings.elements().size();
    }

    @Override
    public byte[] element(int list) {
        return postings.elements().element(list);
    }

    @Override
    public int firstIn(int list, long[] mask) {
        for (int position = postings.ends()[list]; position < postings.ends()[list + 1]; position++) {
            if (Masks.get(mask, rows[position])) {
                return rows[position];
            }
        }
        return -1;
    }

    @Override
    public int countIn(int list, long[] mask) {
        int count = 0;
        for (int position = postings.ends()[list], end = postings.ends()[list + 1]; position < end; position++) {
            count += (int) (mask[rows[position] >>> 6] >>> rows[position]) & 1;
        }
        return count;
    }

    @Override
    public int[] uncoveredRows() {
        return IntStream.concat(
                        Arrays.stream(index.movedRows(store)),
                        IntStream.range(index.requireBuild().rowLimit(), store.rowLimit()))
                .toArray();
    }
}
