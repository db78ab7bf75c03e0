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
 * Groups rows by giving each thread totals for all groups. A thread adds all its runs to its own, and they are merged once.
 *
 * <p>Floating sums are the exception, since their rounding must not depend on the threads. Each run adds to empty ones, which
 * a {@link Subtotal} holds. Subtotals are merged in the order of the runs, and then used again.
 */
final class PerThreadStrategy {
    private final GroupInput input;
    private final int mostGroups;
    private final Supplier<GroupAssigner> assigners;

    private final boolean triesBins;

    private final Queue<Subtotal> spares = new ConcurrentLinkedQueue<>();

    /** The numbers from 0 up, which merges share. Only one merge runs at a time. */
    private int[] numbers = IntArrays.EMPTY_ARRAY;

    PerThreadStrategy(GroupInput input, int mostGroups) {
        this.mostGroups = mostGroups;
        this.input = input;
        this.assigners = input.assigners();
        this.triesBins =
                input.isDirect() && input.runs.expectedRows() >= Layout.PAGE_ROWS && input.packer.hasPlainKeys();
    }

    sealed interface Attempt {}

    record Finished(Totals totals) implements Attempt {}

    /** It stopped on meeting more than the most groups. */
    record TooManyGroups() implements Attempt {}

    Attempt group() {
        if (input.runs.threads() == 1) {
            Worker alone = new Worker();
            input.runs.fold(alone::fold, Subtotal::absorb).lendTo(alone.totals);
            return alone.hasTooMany() ? new TooManyGroups() : new Finished(alone.totals);
        }
        PerThread<Worker> workers = new PerThread<>(Worker::new);
        Subtotal total = input.runs.fold(rows -> workers.get().fold(rows), Subtotal::absorb);
        List<Worker> finished = workers.all();
        if (finished.get(0).hasTooMany()) {
            return new TooManyGroups();
        }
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
        return new Finished(totals);
    }

    private int[] numbersBelow(int limit) {
        if (numbers.length < limit) {
            numbers = Totals.numbersBelow(Math.max(limit, 2 * numbers.length));
        }
        return numbers;
    }

    private final class Worker {
        final Batch batch = new Batch();
        final GroupAssigner assigner = assigners.get();
        final Totals totals = input.newTotals(assigner.limit());
        final @Nullable BinnedPages binned = triesBins ? new BinnedPages(input.packer, input.store) : null;

        /** Whether the accumulators that came with the totals are still unused, so that a subtotal can adopt them. */
        boolean fresh = true;

        /** Workers share the groups' numbers, so all give the same answer. */
        boolean hasTooMany() {
            return assigner.limit() > mostGroups;
        }

        Subtotal fold(RowCursor rows) {
            Subtotal subtotal = fresh ? new Subtotal(totals, true) : spares.poll();
            subtotal = subtotal == null ? new Subtotal(totals, false) : subtotal;
            fresh = false;
            subtotal.lendTo(totals);
            while (!hasTooMany() && rows.next(batch)) {
                subtotal.touch(add(), batch.size(), totals.limit);
            }
            return subtotal;
        }

        /** Takes in the batch, and returns its rows' groups if it had to work them out. */
        private int @Nullable [] add() {
            if (binned != null && binned.add(batch, totals)) {
                return null;
            }
            input.check(batch);
            int[] groups = input.packer.words() == 0 ? null : assigner.assign(batch);
            totals.grow(assigner.limit());
            totals.add(batch, groups);
            return groups;
        }
    }

    /** The accumulators that depend on order, for one run or for all runs so far. */
    private final class Subtotal {
        /** At the places that they have in the totals, with null for the other accumulators. */
        private final @Nullable Accumulator[] ordered;

        private final boolean hasAny;

        /** The group of each row, unless there were so many that a pass over all groups is quicker. */
        private final IntArrayList touched = new IntArrayList(0);

        private boolean touchedAll;

        /** A number that its groups are below. */
        private int limit;

        Subtotal(Totals totals, boolean adopts) {
            ordered = new Accumulator[totals.accumulators.length];
            boolean found = false;
            for (int i = 0; i < ordered.length; i++) {
                if (totals.accumulators[i].dependsOnOrder()) {
                    ordered[i] = adopts ? totals.accumulators[i] : input.newAccumulator(i);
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

        Subtotal absorb(Subtotal later) {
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
            spares.add(later);
            return this;
        }
    }
}
