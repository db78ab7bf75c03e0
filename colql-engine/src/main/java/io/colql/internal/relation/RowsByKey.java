package io.colql.internal.relation;

import io.colql.internal.operand.SortKey;
import io.colql.internal.scan.Runs;
import io.colql.internal.sort.RowOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Some rows of the other table, sorted by the number of their key, and within it in the relation's order. */
final class RowsByKey {
    private final KeyMap keys;
    private final int[] rows;

    /** Where each key's rows start, and then their end. */
    private final int[] starts;

    private final RowOrder order;
    private final int limit;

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

    /** Returns the rows of a key. They are put in order only now, since most keys may never be asked for. */
    int[] rowsOf(int number) {
        int[] all = Arrays.copyOfRange(rows, starts[number], starts[number + 1]);
        int[] sorted = order.keys().isEmpty() || all.length < 2 || limit == 0 ? all : order.first(all, limit);
        return sorted.length > limit ? Arrays.copyOf(sorted, limit) : sorted;
    }

    /** Returns the rows that the limit keeps of all keys, ascending. */
    int[] kept() {
        IntArrayList kept = new IntArrayList();
        for (int number = 0; number < keys.size(); number++) {
            kept.addElements(kept.size(), rowsOf(number));
        }
        IntArrays.unstableSort(kept.elements(), 0, kept.size());
        return kept.toIntArray();
    }
}
