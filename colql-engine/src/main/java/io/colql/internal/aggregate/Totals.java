package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What is known of each group so far, by its number: how many rows it has, the first of them, and its accumulators. */
final class Totals {
    final Accumulator[] accumulators;
    int[] counts = IntArrays.EMPTY_ARRAY;
    int[] firstRows = IntArrays.EMPTY_ARRAY;

    /** One more than the highest number that there is room for. */
    int limit;

    Totals(Accumulator[] accumulators, int groups) {
        this.accumulators = accumulators;
        grow(groups);
    }

    /** Returns the numbers from 0 up to a limit. */
    static int[] numbersBelow(int limit) {
        int[] numbers = new int[limit];
        for (int i = 0; i < limit; i++) {
            numbers[i] = i;
        }
        return numbers;
    }

    void grow(int groups) {
        if (groups > limit) {
            limit = groups;
            counts = IntArrays.grow(counts, groups);
            firstRows = IntArrays.grow(firstRows, groups);
            for (Accumulator accumulator : accumulators) {
                accumulator.grow(groups);
            }
        }
    }

    /** Takes in a batch, whose groups are null if there is only one. */
    void add(Batch batch, int @Nullable [] groups) {
        for (Accumulator accumulator : accumulators) {
            accumulator.add(batch, groups);
        }
        if (groups == null) {
            counts[0] += batch.size();
        } else {
            count(batch, groups);
        }
    }

    void count(Batch batch, int[] groups) {
        int[] sizes = counts;
        for (int i = 0, end = batch.size(); i < end; i++) {
            if (sizes[groups[i]]++ == 0) {
                firstRows[groups[i]] = batch.row(i);
            }
        }
    }

    /** Takes in all the counts of a twin, whose group {@code g} is {@code to[g]} here. */
    void absorbCounts(Totals twin, int[] to) {
        for (int group = 0; group < to.length; group++) {
            if (twin.counts[group] > 0) {
                int first = twin.firstRows[group];
                firstRows[to[group]] = counts[to[group]] == 0 ? first : Math.min(first, firstRows[to[group]]);
                counts[to[group]] += twin.counts[group];
            }
        }
    }

    /** Returns the numbers of the groups that have rows. */
    int[] found() {
        int[] numbers = new int[limit];
        int count = 0;
        for (int group = 0; group < limit; group++) {
            numbers[count] = group;
            count += -counts[group] >>> 31;
        }
        return count == limit ? numbers : Arrays.copyOf(numbers, count);
    }
}
