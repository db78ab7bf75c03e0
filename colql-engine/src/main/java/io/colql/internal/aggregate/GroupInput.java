package io.colql.internal.aggregate;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Tuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** What every strategy works from: the rows, their keys, the accumulators to fill, and the memory that they may take. */
final class GroupInput {
    /** Keys that can take so few values are never worth hashing. */
    private static final int FEW_GROUPS = 256;

    /** The size of a group's accumulators for which {@link Tuning#MOST_DIRECT_GROUPS} holds. Larger ones allow fewer. */
    private static final int USUAL_GROUP_BYTES = 32;

    /** What a group takes beside its accumulators: its count and its first row. */
    private static final int BARE_GROUP_BYTES = 2 * Integer.BYTES;

    /** A kept value is held with its group's number, and copied once when the values are sorted by group. */
    private static final int KEPT_VALUE_BYTES = 20;

    final Store store;
    final Allowance allowance;
    final Runs runs;
    final KeyPacker packer;

    /** The sources that the accumulators read. */
    final List<CellSource> values = new ArrayList<>();

    private final AtomicLong keptValues = new AtomicLong();
    private final List<Supplier<? extends Accumulator>> factories = new ArrayList<>();
    private int groupBytes;

    /** Whether kept values are released part by part, and so never add up. */
    boolean releasesValues;

    GroupInput(Evaluator evaluator, List<CellSource> keys, Runs runs) {
        this.store = evaluator.store();
        this.allowance = evaluator.allowance();
        this.runs = runs;
        this.packer = new KeyPacker(keys, this::extentOf);
    }

    /** Returns for how many groups a thread's totals still fit the cache. */
    int mostCachedGroups() {
        return Tuning.MOST_DIRECT_GROUPS * USUAL_GROUP_BYTES / Math.max(USUAL_GROUP_BYTES, groupBytes);
    }

    /** Returns whether packed keys serve as group numbers. They must be few, and the rows enough to pay for the arrays. */
    boolean isDirect() {
        long most = Math.max(FEW_GROUPS, Math.min(mostCachedGroups(), runs.expectedRows()));
        // If rows are not in the order of their ids, groups must be numbered as they are met, to keep their order.
        return packer.words() == 0 || (runs.ascending() && packer.limit() <= most);
    }

    /** Returns a source's extent, unless finding it would cost more than the rows to come. */
    Extent extentOf(CellSource source) {
        return runs.expectedRows() < store.pageCount() ? Extent.ANY : source.extent(store);
    }

    void addValues(CellSource cells) {
        if (!values.contains(cells)) {
            values.add(cells);
        }
    }

    /** Returns the place that the factory's accumulators have in all totals. */
    int addAccumulator(Supplier<? extends Accumulator> factory) {
        groupBytes += factory.get().groupBytes();
        factories.add(factory);
        return factories.size() - 1;
    }

    /** Returns a maker of assigners, one for each thread, that all give a group the same number. */
    Supplier<GroupAssigner> assigners() {
        SharedNumbers numbers = isDirect() ? null : new SharedNumbers(packer.words());
        return () -> new GroupAssigner(packer, numbers);
    }

    /** Fails with {@code OVERFLOW} if a key or a value overflows in one of the rows. */
    void check(Batch batch) {
        for (int i = 0; i < packer.keys().size(); i++) {
            batch.check(packer.keys().get(i));
        }
        for (int i = 0; i < values.size(); i++) {
            batch.check(values.get(i));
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

    /** Counts values that an accumulator is about to keep. */
    void keepValues(int count) {
        if (!releasesValues) {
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
