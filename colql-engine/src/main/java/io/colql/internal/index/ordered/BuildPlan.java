package io.colql.internal.index.ordered;

import io.colql.internal.index.IndexKey;
import io.colql.internal.index.Rebuild;
import io.colql.internal.index.Stage;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The stages that make one build. A query makes the plan, so the stages are laid out only when they are asked for. */
public final class BuildPlan implements Rebuild<Build> {
    private final SortOutput output;
    private final OrderedIndex index;
    private final boolean incremental;
    private final boolean scatterLeads;
    private final long scratchBytes;
    private final long spareBytes;
    private @Nullable UnaryOperator<int[]> damage;
    private @Nullable List<Stage> stages;
    private @Nullable Build result;

    /** Plans the fastest sort that fits a budget or, if none does, the one with the least scratch space. */
    public BuildPlan(Store store, OrderedIndex index, long budgetBytes) {
        long room = budgetBytes - outputBytes(store, index);
        this.output = new SortOutput(store, index.key());
        this.index = index;
        boolean collection = index.key().isCollection();
        this.incremental = !collection
                && index.build() != null
                && IncrementalSort.scratchBytes(store, index) <= Math.max(room, FullSort.scratchBytes(store, false));
        this.scatterLeads = FullSort.scratchBytes(store, true) <= room;
        this.scratchBytes = collection
                ? 0
                : incremental ? IncrementalSort.scratchBytes(store, index) : FullSort.scratchBytes(store, scatterLeads);
        this.spareBytes = room - scratchBytes;
    }

    /** Returns the least memory, output included, in which the index can be rebuilt. */
    public static long leastBytes(Store store, OrderedIndex index) {
        if (index.key().isCollection()) {
            return outputBytes(store, index);
        }
        long full = FullSort.scratchBytes(store, false);
        return outputBytes(store, index)
                + (index.build() == null ? full : Math.min(full, IncrementalSort.scratchBytes(store, index)));
    }

    private static long outputBytes(Store store, OrderedIndex index) {
        IndexKey key = index.key();
        return Build.mostBytes(
                key.isCollection()
                        ? ElementSort.expectedEntries(store, key.column(0).in(store))
                        : store.liveRows());
    }

    @Override
    public List<Stage> stages() {
        if (stages == null) {
            stages = layOut(sorter());
        }
        return stages;
    }

    private Sorter sorter() {
        if (index.key().isCollection()) {
            return new ElementSort(output);
        }
        return incremental ? new IncrementalSort(output, index) : new FullSort(output, scatterLeads, spareBytes);
    }

    private List<Stage> layOut(Sorter sorter) {
        List<Stage> all = new ArrayList<>(sorter.sortStages());
        UnaryOperator<int[]> function = damage;
        if (function != null) {
            all.add(Stage.single(Stage.Phase.VALIDATE, () -> output.rows = function.apply(output.rows)));
        }
        all.add(Stage.single(Stage.Phase.VALIDATE, () -> Validation.checkLengthAndNulls(output)));
        all.addAll(sorter.validationStages());
        all.add(Stage.single(Stage.Phase.VALIDATE, () -> result = sorter.finish(output)));
        return all;
    }

    @Override
    public long scratchBytes() {
        return scratchBytes;
    }

    @Override
    public long totalBytes() {
        return outputBytes(output.store, index) + scratchBytes;
    }

    @Override
    public void beforeValidation(UnaryOperator<int[]> function) {
        damage = function;
    }

    @Override
    public Build result() {
        return Objects.requireNonNull(result);
    }
}
