package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows whose groups all fit the cache. Each thread folds all its runs into the same totals, and those are merged
 * once. Only accumulators that depend on order start afresh for each run.
 */
final class PerThreadGrouping {
    private final Grouping grouping;
    private final Supplier<Grouper> groupers;

    private final boolean triesLanes;

    private final Queue<Run> spareRuns = new ConcurrentLinkedQueue<>();

    /** The numbers from 0 up. Merges use it, and come one at a time. */
    private int[] numbers = IntArrays.EMPTY_ARRAY;

    PerThreadGrouping(Grouping grouping) {
        this.grouping = grouping;
        this.groupers = grouping.groupers();
        this.triesLanes =
                grouping.direct && grouping.runs.expectedRows() >= Layout.PAGE_ROWS && grouping.packer.hasPlainKeys();
    }

    Totals run() {
        if (grouping.runs.threads() == 1) {
            Worker alone = new Worker();
            grouping.runs.fold(alone::fold, Run::absorb).lendTo(alone.totals);
            return alone.totals;
        }
        PerThread<Worker> workers = new PerThread<>(Worker::new);
        Run total = grouping.runs.fold(rows -> workers.get().fold(rows), Run::absorb);
        List<Worker> finished = workers.all();
        Totals totals = finished.get(0).totals;
        total.lendTo(totals);
        for (Worker worker : finished.subList(1, finished.size())) {
            Totals other = worker.totals;
            totals.grow(other.limit);
            totals.absorbCounts(other);
            for (int i = 0; i < totals.accumulators.length; i++) {
                if (!totals.accumulators[i].dependsOnOrder()) {
                    totals.accumulators[i].absorb(other.accumulators[i], numbersBelow(other.limit), other.limit);
                }
            }
        }
        return totals;
    }

    private int[] numbersBelow(int limit) {
        if (numbers.length < limit) {
            numbers = Totals.numbersBelow(Math.max(limit, 2 * numbers.length));
        }
        return numbers;
    }

    private final class Worker {
        final Batch batch = new Batch();
        final Grouper grouper = groupers.get();
        final Totals totals = grouping.newTotals(grouper.limit());
        final @Nullable LaneGrouping byLane = triesLanes ? new LaneGrouping(grouping.packer, grouping.store) : null;

        /** Whether the accumulators that came with the totals are still unused. */
        boolean fresh = true;

        Run fold(RowCursor rows) {
            Run run = fresh ? new Run(totals, true) : spareRuns.poll();
            run = run == null ? new Run(totals, false) : run;
            fresh = false;
            run.lendTo(totals);
            while (rows.next(batch)) {
                run.touch(add(), batch.size(), totals.limit);
            }
            return run;
        }

        /** Takes in the batch, and returns its rows' groups if it had to work them out. */
        private int @Nullable [] add() {
            if (byLane != null && byLane.add(batch, totals)) {
                return null;
            }
            grouping.check(batch);
            int[] groups = grouping.packer.words() == 0 ? null : grouper.assign(batch);
            totals.grow(grouper.limit());
            totals.add(batch, groups);
            return groups;
        }
    }

    /** The accumulators that depend on order, for one run or for all up to one. */
    private final class Run {
        /** Each in its place among all accumulators. */
        private final @Nullable Accumulator[] ordered;

        private final boolean hasAny;

        /** The group of each row, unless there were so many that a pass over all groups is quicker. */
        private final IntArrayList touched = new IntArrayList(0);

        private boolean touchedAll;

        /** A number that its groups are below. */
        private int limit;

        Run(Totals totals, boolean adopts) {
            ordered = new Accumulator[totals.accumulators.length];
            boolean found = false;
            for (int i = 0; i < ordered.length; i++) {
                if (totals.accumulators[i].dependsOnOrder()) {
                    ordered[i] = adopts ? totals.accumulators[i] : grouping.newAccumulator(i);
                    found = true;
                }
            }
            hasAny = found;
        }

        void lendTo(Totals totals) {
            for (int i = 0; i < ordered.length; i++) {
                Accumulator own = ordered[i];
                if (own != null) {
                    own.grow(totals.limit);
                    totals.accumulators[i] = own;
                }
            }
        }

        void touch(int @Nullable [] groups, int count, int groupLimit) {
            limit = groupLimit;
            touchedAll |= !hasAny || groups == null || touched.size() + count > limit / 2;
            if (groups != null && !touchedAll) {
                touched.addElements(touched.size(), groups, 0, count);
            }
        }

        Run absorb(Run later) {
            for (int i = 0; i < ordered.length; i++) {
                Accumulator own = ordered[i];
                if (own != null) {
                    own.grow(later.limit);
                    own.absorb(
                            Objects.requireNonNull(later.ordered[i]),
                            later.touchedAll ? numbersBelow(later.limit) : later.touched.elements(),
                            later.touchedAll ? later.limit : later.touched.size());
                }
            }
            later.touched.clear();
            later.touchedAll = false;
            spareRuns.add(later);
            return this;
        }
    }
}
