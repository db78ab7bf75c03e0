package io.colql.internal.relation;

import io.colql.internal.operand.SortKey;
import io.colql.internal.scan.Runs;
import io.colql.internal.sort.RowOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Some rows of the other table, sorted by the number of their key, and within it in the relation's order. */
final class RowsByKey {
    /** So few rows are put in order faster than they could be remembered. */
    private static final int FEW_ROWS = 32;

    private final KeyMap keys;
    private final int[] rows;

    /** Where each key's rows start, and then their end. */
    private final int[] starts;

    private final RowOrder order;
    private final int limit;

    /** By number, the kept rows of the keys with many, which any number of rows here may share. */
    private final Map<Integer, int[]> ofLargeKeys = new ConcurrentHashMap<>();

    RowsByKey(OtherRows other, Runs found) {
        int[] ascending = found.toArray();
        int[] numbers = new int[ascending.length];
        this.keys = other.numberKeys(ascending, numbers);
        this.order = SortKey.open(other.related().order(), other.evaluator());
        this.limit = other.related().limit();
        this.starts = new int[keys.size() + 1];
        this.rows = new int[ascending.length];
        for (int number : numbers) {
            starts[number]++;
        }
        for (int number = 1; number < starts.length; number++) {
            starts[number] += starts[number - 1];
        }
        for (int i = ascending.length - 1; i >= 0; i--) {
            rows[--starts[numbers[i]]] = ascending[i];
        }
    }

    KeyMap keys() {
        return keys;
    }

    /** Returns the rows of a key, which must not be changed. They are put in order only now, since most keys may never be asked for. */
    int[] rowsOf(int number) {
        if (order.keys().isEmpty() || starts[number + 1] - starts[number] <= FEW_ROWS) {
            return pick(number);
        }
        int[] kept = ofLargeKeys.get(number);
        if (kept == null) {
            kept = pick(number);
            ofLargeKeys.put(number, kept);
        }
        return kept;
    }

    private int[] pick(int number) {
        int count = starts[number + 1] - starts[number];
        int[] all = Arrays.copyOfRange(
                rows, starts[number], starts[number] + (order.keys().isEmpty() ? Math.min(count, limit) : count));
        int[] sorted = order.keys().isEmpty() || all.length < 2 || limit == 0 ? all : order.first(all, limit);
        return sorted.length > limit ? Arrays.copyOf(sorted, limit) : sorted;
    }

    /** Returns the rows that the limit keeps of all keys, ascending. */
    int[] kept() {
        IntArrayList kept = new IntArrayList();
        for (int number = 0; number < keys.size(); number++) {
            kept.addElements(kept.size(), pick(number));
        }
        IntArrays.unstableSort(kept.elements(), 0, kept.size());
        return kept.toIntArray();
    }
}
