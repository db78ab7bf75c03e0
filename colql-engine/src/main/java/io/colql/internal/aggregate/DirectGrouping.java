package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows whose packed keys are small enough to be their groups' numbers. Each thread folds all its runs into the
 * same totals, and those are merged once. Only accumulators that depend on order start afresh for each run.
 */
final class DirectGrouping {
    private final Aggregation aggregation;
    private final int limit;

    private final Queue<Run> spareRuns = new ConcurrentLinkedQueue<>();

    /** All the groups' numbers. */
    private final int[] all;

    DirectGrouping(Aggregation aggregation) {
        this.aggregation = aggregation;
        this.limit = (int) aggregation.packer.limit();
        this.all = Totals.numbersBelow(limit);
    }

    Totals run() {
        if (aggregation.runs.threads() == 1) {
            Worker alone = new Worker();
            aggregation.runs.fold(alone::fold, Run::absorb).lendTo(alone.totals);
            return alone.totals;
        }
        PerThread<Worker> workers = new PerThread<>(Worker::new);
        Run total = aggregation.runs.fold(rows -> workers.get().fold(rows), Run::absorb);
        List<Worker> finished = workers.all();
        Totals totals = finished.get(0).totals;
        total.lendTo(totals);
        for (Worker other : finished.subList(1, finished.size())) {
            totals.absorbCounts(other.totals, all);
            for (int i = 0; i < totals.accumulators.length; i++) {
                if (!totals.accumulators[i].dependsOnOrder()) {
                    totals.accumulators[i].absorb(other.totals.accumulators[i], all, all, limit);
                }
            }
        }
        return totals;
    }

    private final class Worker {
        final Totals totals = aggregation.newTotals(limit);
        final Batch batch = new Batch();
        final @Nullable Grouper grouper =
                aggregation.packer.words() == 0 ? null : new Grouper(aggregation.packer, true);
        final @Nullable LaneGrouping byLane = aggregation.packer.byLane();

        final @Nullable MaskGrouping byMask = aggregation.runs.expectedRows() >= Layout.PAGE_ROWS
                        && MaskGrouping.suits(aggregation.packer, totals.accumulators)
                ? new MaskGrouping(aggregation.packer)
                : null;

        /** Whether the accumulators that came with the totals are still unused. */
        boolean fresh = true;

        Run fold(RowCursor rows) {
            Run run = fresh ? new Run(totals, true) : spareRuns.poll();
            run = run == null ? new Run(totals, false) : run;
            fresh = false;
            run.lendTo(totals);
            while (rows.next(batch)) {
                int[] groups = null;
                boolean taken = (byLane != null && byLane.add(batch, totals))
                        || (byMask != null && byMask.add(batch, totals, aggregation::check));
                if (!taken) {
                    aggregation.check(batch);
                    groups = grouper == null ? null : grouper.assign(batch);
                    totals.add(batch, groups);
                }
                run.touch(groups, batch.size());
            }
            return run;
        }
    }

    /** The accumulators that depend on order, for one run or for all up to one. */
    private final class Run {
        /** Each in its place among all accumulators. */
        private final @Nullable Accumulator[] ordered;

        /** The group of each row, unless there were so many that a pass over all groups is quicker. */
        private final IntArrayList touched = new IntArrayList(0);

        private boolean touchedAll;

        Run(Totals totals, boolean adopts) {
            ordered = new Accumulator[totals.accumulators.length];
            for (int i = 0; i < ordered.length; i++) {
                if (totals.accumulators[i].dependsOnOrder()) {
                    Accumulator own = adopts ? totals.accumulators[i] : aggregation.newAccumulator(i);
                    own.grow(limit);
                    ordered[i] = own;
                }
            }
        }

        void lendTo(Totals totals) {
            for (int i = 0; i < ordered.length; i++) {
                Accumulator own = ordered[i];
                if (own != null) {
                    totals.accumulators[i] = own;
                }
            }
        }

        void touch(int @Nullable [] groups, int count) {
            touchedAll |= groups == null || touched.size() + count > limit / 2;
            if (groups != null && !touchedAll) {
                touched.addElements(touched.size(), groups, 0, count);
            }
        }

        Run absorb(Run later) {
            int[] groups = later.touchedAll ? all : later.touched.elements();
            for (int i = 0; i < ordered.length; i++) {
                Accumulator own = ordered[i];
                if (own != null) {
                    Accumulator twin = Objects.requireNonNull(later.ordered[i]);
                    own.absorb(twin, groups, groups, later.touchedAll ? limit : later.touched.size());
                }
            }
            later.touched.clear();
            later.touchedAll = false;
            spareRuns.add(later);
            return this;
        }
    }
}
