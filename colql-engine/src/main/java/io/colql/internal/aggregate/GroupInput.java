package io.colql.internal.aggregate;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Tuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Folds some rows into accumulators by their keys, in the way that suits the keys' bounds and the number of groups. */
final class GroupInput {
    /** Keys that can take so few values are never worth hashing. */
    private static final int FEW_GROUPS = 256;

    /** What a group's accumulators may take if there are to be as many groups as the {@link Tuning} allows. */
    private static final int USUAL_GROUP_BYTES = 32;

    /** What a group takes beside its accumulators: its count and its first row. */
    private static final int BARE_GROUP_BYTES = 2 * Integer.BYTES;

    /** A value and its group's number, and then the value again among those of its group. */
    private static final int KEPT_VALUE_BYTES = 20;

    final Store store;
    final Allowance allowance;
    final Runs runs;
    final KeyPacker packer;

    /** Whether packed keys are few enough to index arrays by, and the rows enough to pay for clearing those. */
    final boolean direct;

    /** The sources that the accumulators read. */
    final List<CellSource> inputs = new ArrayList<>();

    /** With more groups than this, each thread's totals for all of them would be too large for the cache. */
    private final int mostGroups;

    private final int groupBytes;
    private final AtomicLong keptValues = new AtomicLong();
    private boolean isInParts;

    private final List<Supplier<? extends Accumulator>> factories = new ArrayList<>();

    /** Takes about how many bytes the accumulators have for each group. */
    GroupInput(Evaluator evaluator, List<CellSource> keys, Runs runs, int groupBytes) {
        this.store = evaluator.store();
        this.allowance = evaluator.allowance();
        this.groupBytes = groupBytes;
        this.runs = runs;
        this.packer = new KeyPacker(keys, this::extentOf);
        this.mostGroups = Tuning.MOST_DIRECT_GROUPS * USUAL_GROUP_BYTES / Math.max(USUAL_GROUP_BYTES, groupBytes);
        long most = Math.max(FEW_GROUPS, Math.min(mostGroups, runs.expectedRows()));
        // Rows in another order than their ids' leave only the groups' numbers to tell which came first.
        this.direct = keys.isEmpty() || (runs.ascending() && packer.limit() <= most);
    }

    /** Returns a source's extent, unless finding it would cost more than the rows to come. */
    Extent extentOf(CellSource source) {
        return runs.expectedRows() < store.pageCount() ? Extent.ANY : source.extent(store);
    }

    void addInput(CellSource cells) {
        if (!inputs.contains(cells)) {
            inputs.add(cells);
        }
    }

    /** Returns the place that the factory's accumulators have in all totals. */
    int addAccumulator(Supplier<? extends Accumulator> factory) {
        factories.add(factory);
        return factories.size() - 1;
    }

    /** Returns all the groups, or null if they are so many that they should be read {@link #inParts}. */
    @Nullable
    Totals whole() {
        if (direct || runs.count() == 1 || runs.expectedRows() <= Layout.firstRowOf(Layout.SEGMENT_PAGES)) {
            return new PerThreadStrategy(this, Integer.MAX_VALUE).run();
        }
        // An estimate that was a little low is not worth starting again for.
        return GroupEstimate.of(store, packer) > mostGroups ? null : new PerThreadStrategy(this, 2 * mostGroups).run();
    }

    /** Passes the groups to a function some at a time, on any thread, and returns its results: at least one. */
    <R> List<R> inParts(Function<Totals, R> finish) {
        isInParts = true;
        return new PartitionedStrategy(this).run(finish);
    }

    /** Returns what gives each thread an assigner, of which all agree on the groups' numbers. */
    Supplier<GroupAssigner> assigners() {
        SharedNumbers numbers = direct ? null : new SharedNumbers(packer.words());
        return () -> new GroupAssigner(packer, numbers);
    }

    /** Fails with {@code OVERFLOW} if a key or an input does in one of the rows. */
    void check(Batch batch) {
        for (int i = 0; i < packer.keys().size(); i++) {
            batch.check(packer.keys().get(i));
        }
        for (int i = 0; i < inputs.size(); i++) {
            batch.check(inputs.get(i));
        }
    }

    Accumulator newAccumulator(int place) {
        return factories.get(place).get();
    }

    Totals newTotals(int groups) {
        Accumulator[] accumulators = new Accumulator[factories.size()];
        Arrays.setAll(accumulators, this::newAccumulator);
        return new Totals(accumulators, groups, this::checkRoomFor);
    }

    /** Counts values that an accumulator is about to keep. In parts they are let go of part by part, and never add up. */
    void keepValues(int count) {
        if (!isInParts) {
            allowance.check(
                    keptValues.addAndGet(count) * KEPT_VALUE_BYTES, "values for percentiles and distinct counts");
        }
    }

    /** Each thread may have totals for so many groups, and each accumulator gives at least one result for each. */
    private void checkRoomFor(int groups) {
        int threads = Math.min(runs.threads(), runs.count());
        long each = (long) threads * (BARE_GROUP_BYTES + groupBytes) + (long) Long.BYTES * factories.size();
        allowance.check(groups * each, "groups");
    }
}
