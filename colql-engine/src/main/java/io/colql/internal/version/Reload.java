package io.colql.internal.version;

import io.colql.IndexKind;
import io.colql.internal.build.BuildPlan;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** New rows for a whole table, with their indexes built before they show. */
public final class Reload {
    private final Shape<?> shape;
    private final Store store;
    private final long budgetBytes;
    private final Map<IndexHandle, Index> built = new HashMap<>();

    public Reload(Shape<?> shape, Store store, long budgetBytes) {
        this.shape = shape;
        this.store = store;
        this.budgetBytes = budgetBytes;
    }

    /** Builds those of a version's indexes that are not built yet, or fails with {@code DUPLICATE_KEY}. */
    public void buildIndexesOf(Version version) {
        version.indexes().forEach(index -> built.computeIfAbsent(index.handle(), this::build));
    }

    private Index build(IndexHandle handle) {
        if (handle.definition().kind() == IndexKind.UNIQUE) {
            return HashIndex.build(
                    handle, store, shape.codec(handle.definition().column()));
        }
        OrderedIndex unbuilt = OrderedIndex.unbuilt(handle, 0);
        return unbuilt.withBuild(new BuildPlan(store, unbuilt, budgetBytes).run(), 0);
    }

    /** Returns the version that follows another with these rows. */
    public Version after(Version previous) {
        buildIndexesOf(previous);
        long sequence = previous.sequence() + 1;
        List<Index> indexes = new ArrayList<>();
        for (Index index : previous.indexes()) {
            Index fresh = Objects.requireNonNull(built.get(index.handle()));
            indexes.add(
                    index instanceof OrderedIndex ordered
                            ? ordered.withBuild(((OrderedIndex) fresh).requireBuild(), sequence)
                            : fresh);
        }
        return new Version(store, List.copyOf(indexes), sequence, previous.epoch() + 1);
    }
}
