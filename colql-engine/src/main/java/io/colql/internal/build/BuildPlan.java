package io.colql.internal.build;

import io.colql.internal.index.Build;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The stages that make one build. Planning allocates nothing large, so a query can afford it. */
public final class BuildPlan {
    private final Output output;
    private final List<Stage> stages = new ArrayList<>();
    private final int sortStages;
    private final long scratchBytes;
    private @Nullable Build result;

    /** Plans the fastest sort that fits a budget or, if none does, the one with the least scratch space. */
    public BuildPlan(Store store, OrderedIndex index, long budgetBytes) {
        this.output = new Output(store, index.column());
        long room = budgetBytes - outputBytes(store);
        Sorter sorter;
        if (index.build() != null
                && IncrementalSort.scratchBytes(store, index) <= Math.max(room, FullSort.scratchBytes(store, false))) {
            this.scratchBytes = IncrementalSort.scratchBytes(store, index);
            sorter = new IncrementalSort(output, index);
        } else {
            boolean scatterKeys = FullSort.scratchBytes(store, true) <= room;
            this.scratchBytes = FullSort.scratchBytes(store, scatterKeys);
            sorter = new FullSort(output, scatterKeys, room - scratchBytes);
        }
        stages.addAll(sorter.sortStages());
        this.sortStages = stages.size();
        stages.add(Stage.single(Stage.Phase.VALIDATE, () -> Validation.checkLengthAndNulls(output)));
        stages.addAll(sorter.validationStages());
        stages.add(Stage.single(
                Stage.Phase.VALIDATE, () -> result = Build.adopt(output.rows, output.valued, output.column, store)));
    }

    /** Returns the least memory, output included, in which the index can be rebuilt. */
    public static long leastBytes(Store store, OrderedIndex index) {
        long full = FullSort.scratchBytes(store, false);
        return outputBytes(store)
                + (index.build() == null ? full : Math.min(full, IncrementalSort.scratchBytes(store, index)));
    }

    private static long outputBytes(Store store) {
        return (long) store.liveRows() * Integer.BYTES + (long) store.liveRows() / Build.FENCE_STEP * Long.BYTES;
    }

    public List<Stage> stages() {
        return stages;
    }

    public long scratchBytes() {
        return scratchBytes;
    }

    public long totalBytes() {
        return outputBytes(output.store) + scratchBytes;
    }

    /** Passes the sorted rows through a function just before they are validated, so that a test can damage them. */
    public void beforeValidation(UnaryOperator<int[]> function) {
        stages.add(sortStages, Stage.single(Stage.Phase.VALIDATE, () -> output.rows = function.apply(output.rows)));
    }

    /** Returns the build, once every stage has run. */
    public Build result() {
        return Objects.requireNonNull(result);
    }

    /** Runs every task on this thread. */
    public Build run() {
        for (Stage stage : stages) {
            for (int task = 0; task < stage.tasks(); task++) {
                stage.task().accept(task);
            }
        }
        return result();
    }
}
