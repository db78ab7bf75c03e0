package io.colql.internal.write;

import io.colql.internal.util.Hashing;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** Numbers tuples of one width in order of first sight, without an object for each. */
final class TupleNumbers {
    private final int width;
    private final LongArrayList tuples = new LongArrayList();

    /** By hash. A tuple whose hash is taken by another tries the next number up. */
    private final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap(0);

    TupleNumbers(int width) {
        this.width = width;
        numbers.defaultReturnValue(-1);
    }

    int size() {
        return numbers.size();
    }

    /** Returns a tuple's number, or -1. */
    int find(long[] tuple) {
        return numbers.isEmpty() ? -1 : numbers.get(slotOf(tuple));
    }

    /** Returns a tuple's number, giving it the next one if it is new. */
    int add(long[] tuple) {
        int number = numbers.putIfAbsent(slotOf(tuple), size());
        if (number < 0) {
            tuples.addElements(tuples.size(), tuple);
        }
        return number < 0 ? size() - 1 : number;
    }

    private long slotOf(long[] tuple) {
        long slot = 0;
        for (long part : tuple) {
            slot = Hashing.of(slot + part);
        }
        for (int number = numbers.get(slot); number >= 0; number = numbers.get(++slot)) {
            if (Arrays.equals(tuples.elements(), number * width, (number + 1) * width, tuple, 0, width)) {
                break;
            }
        }
        return slot;
    }
}
