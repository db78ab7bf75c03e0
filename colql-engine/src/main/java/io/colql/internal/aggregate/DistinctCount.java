package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts different values, by splitting each group further on the value's column. */
final class DistinctCount implements Accumulator {
    private final CellSource column;
    private final Grouper subgroups;
    /** The group that each subgroup is part of. */
    private final IntArrayList parents = new IntArrayList();

    private long[] counts = LongArrays.EMPTY_ARRAY;

    /** The last of the keys is the column to count; the others are those that make the groups. */
    DistinctCount(List<Grouper.Key> keys) {
        this.column = keys.get(keys.size() - 1).column();
        this.subgroups = new Grouper(keys);
    }

    @Override
    public void grow(int groups) {
        counts = LongArrays.grow(counts, groups);
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        int[] assigned = subgroups.assign(batch);
        for (int i = 0; parents.size() < subgroups.size(); i++) {
            note(assigned[i], groups == null ? 0 : groups[i]);
        }
    }

    @Override
    public void merge(Accumulator later, int[] mapping) {
        DistinctCount twin = (DistinctCount) later;
        int[] assigned = subgroups.absorb(twin.subgroups);
        for (int i = 0; i < assigned.length; i++) {
            note(assigned[i], mapping[twin.parents.getInt(i)]);
        }
    }

    private void note(int subgroup, int group) {
        if (subgroup == parents.size()) {
            parents.add(group);
            counts[group] += column.isNull(subgroups.firstRow(subgroup)) ? 0 : 1;
        }
    }

    @Override
    public Object result(int group, long rows) {
        return counts[group];
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        return Long.compare(counts[left], counts[right]);
    }
}
