package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fast path for counts and sums by one narrow key: it takes in dense pages through {@link LaneTotals}. */
final class LaneGrouping {
    /** An accumulator that has a kernel for this path. */
    interface Sum {
        boolean canAddByLane(Batch batch);

        /** Takes in a batch with one of the totals' passes; or returns false, having taken in nothing, if a key is new. */
        boolean addByLane(Batch batch, LaneTotals totals);
    }

    private final Grouper grouper;
    private final List<Sum> sums;

    private LaneGrouping(Grouper grouper, List<Sum> sums) {
        this.grouper = grouper;
        this.sums = sums;
    }

    /** Returns the path for these accumulators, or null if one of them cannot take it. */
    static @Nullable LaneGrouping of(Grouper grouper, Accumulator[] accumulators) {
        List<Sum> sums = new ArrayList<>();
        for (Accumulator accumulator : accumulators) {
            if (accumulator instanceof Sum sum) {
                sums.add(sum);
            } else if (!(accumulator instanceof RowCount)) {
                return null;
            }
        }
        return new LaneGrouping(grouper, sums);
    }

    /** Takes in a batch and counts its rows by group, or returns false if it must be taken in row by row. */
    boolean add(Batch batch, long[] counts) {
        for (Sum sum : sums) {
            if (!sum.canAddByLane(batch)) {
                return false;
            }
        }
        LaneTotals totals = grouper.asBytes(batch);
        if (totals == null || (sums.isEmpty() && !totals.count())) {
            return false;
        }
        for (Sum sum : sums) {
            // Only the first can meet a new key.
            if (!sum.addByLane(batch, totals)) {
                return false;
            }
        }
        for (int lane = totals.first(); lane < totals.end(); lane++) {
            if (totals.count(lane) > 0) {
                counts[totals.group(lane)] += totals.count(lane);
            }
        }
        return true;
    }
}
