package io.colql.internal.index.ordered;

import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The stages that make one build. A query makes the plan, so the stages are laid out only when they are asked for. */
public final class BuildPlan {
    private final SortOutput output;
    private final OrderedIndex index;
    private final boolean incremental;
    private final boolean scatterKeys;
    private final long scratchBytes;
    private final long spareBytes;
    private @Nullable UnaryOperator<int[]> damage;
    private @Nullable List<Stage> stages;
    private @Nullable Build result;

    /** Plans the fastest sort that fits a budget or, if none does, the one with the least scratch space. */
    public BuildPlan(Store store, OrderedIndex index, long budgetBytes) {
        long room = budgetBytes - outputBytes(store);
        this.output = new SortOutput(store, index.key());
        this.index = index;
        this.incremental = index.build() != null
                && IncrementalSort.scratchBytes(store, index) <= Math.max(room, FullSort.scratchBytes(store, false));
        this.scatterKeys = FullSort.scratchBytes(store, true) <= room;
        this.scratchBytes =
                incremental ? IncrementalSort.scratchBytes(store, index) : FullSort.scratchBytes(store, scatterKeys);
        this.spareBytes = room - scratchBytes;
    }

    /** Returns the least memory, output included, in which the index can be rebuilt. */
    public static long leastBytes(Store store, OrderedIndex index) {
        long full = FullSort.scratchBytes(store, false);
        return outputBytes(store)
                + (index.build() == null ? full : Math.min(full, IncrementalSort.scratchBytes(store, index)));
    }

    private static long outputBytes(Store store) {
        return Build.mostBytes(store.liveRows());
    }

    public List<Stage> stages() {
        if (stages == null) {
            stages = layOut(
                    incremental ? new IncrementalSort(output, index) : new FullSort(output, scatterKeys, spareBytes));
        }
        return stages;
    }

    private List<Stage> layOut(Sorter sorter) {
        List<Stage> all = new ArrayList<>(sorter.sortStages());
        UnaryOperator<int[]> function = damage;
        if (function != null) {
            all.add(Stage.single(Stage.Phase.VALIDATE, () -> output.rows = function.apply(output.rows)));
        }
        all.add(Stage.single(Stage.Phase.VALIDATE, () -> Validation.checkLengthAndNulls(output)));
        all.addAll(sorter.validationStages());
        all.add(Stage.single(
                Stage.Phase.VALIDATE,
                () -> result = Build.adopt(output.rows, output.nonNull, output.keys, output.store)));
        return all;
    }

    public long scratchBytes() {
        return scratchBytes;
    }

    public long totalBytes() {
        return outputBytes(output.store) + scratchBytes;
    }

    /** Passes the sorted rows through a function just before they are validated, so that a test can damage them. */
    public void beforeValidation(UnaryOperator<int[]> function) {
        damage = function;
    }

    /** Returns the build, once every stage has run. */
    public Build result() {
        return Objects.requireNonNull(result);
    }

    /** Runs every task on this thread. */
    public Build run() {
        for (Stage stage : stages()) {
            for (int task = 0; task < stage.tasks(); task++) {
                stage.task().accept(task);
            }
        }
        return result();
    }
}
