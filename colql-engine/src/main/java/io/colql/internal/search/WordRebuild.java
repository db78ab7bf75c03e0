package io.colql.internal.search;

import io.colql.internal.index.Rebuild;
import io.colql.internal.index.Stage;
import io.colql.internal.storage.Store;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a search index's build. It reads only the rows that the last one lacks, and merges their words with its own. */
final class WordRebuild implements Rebuild<WordBuild> {
    private final Supplier<WordUpdate> planner;
    private final Store store;
    private final long resultBytes;
    private final int changedRows;
    private @Nullable List<Stage> stages;
    private @Nullable WordBuild result;

    /** A query makes the plan, so the update is worked out only when the stages are asked for. */
    WordRebuild(Supplier<WordUpdate> planner, Store store, long resultBytes, int changedRows) {
        this.planner = planner;
        this.store = store;
        this.resultBytes = resultBytes;
        this.changedRows = changedRows;
    }

    @Override
    public List<Stage> stages() {
        if (stages == null) {
            WordUpdate update = planner.get();
            stages = List.of(
                    new Stage(Stage.Phase.SORT, update.batches(), update::read),
                    Stage.single(
                            Stage.Phase.MERGE,
                            () -> result = new WordBuild(
                                    update.result().merged(store, null, store.rowLimit()), store.deletedRows())));
        }
        return stages;
    }

    /** The batches are kept until they are merged. */
    @Override
    public long scratchBytes() {
        return (long) (resultBytes * Math.min(1, (double) changedRows / Math.max(1, store.liveRows())));
    }

    @Override
    public long totalBytes() {
        return resultBytes + scratchBytes();
    }

    @Override
    public WordBuild result() {
        return Objects.requireNonNull(result);
    }
}
