package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What is known of each group so far, by its number: how many rows it has, the first of them, and its accumulators. */
final class Totals {
    final Accumulator[] accumulators;
    int[] counts = IntArrays.EMPTY_ARRAY;
    int[] firstRows = IntArrays.EMPTY_ARRAY;

    /** One more than the highest number that there is room for. */
    int limit;

    /** Refuses a number of groups that there is no memory for. */
    private final IntConsumer roomCheck;

    Totals(Accumulator[] accumulators, int groups, IntConsumer roomCheck) {
        this.roomCheck = roomCheck;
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
            roomCheck.accept(groups);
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
        int[] firsts = firstRows;
        for (int i = 0, end = batch.size(); i < end; i++) {
            if (sizes[groups[i]]++ == 0) {
                firsts[groups[i]] = batch.row(i);
            }
        }
    }

    /** Takes in all the counts of a twin that has room for no more groups. */
    void absorbCounts(Totals twin) {
        for (int group = 0; group < twin.limit; group++) {
            if (twin.counts[group] > 0) {
                int first = twin.firstRows[group];
                firstRows[group] = counts[group] == 0 ? first : Math.min(first, firstRows[group]);
                counts[group] += twin.counts[group];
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
