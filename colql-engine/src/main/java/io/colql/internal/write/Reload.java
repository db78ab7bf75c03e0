package io.colql.internal.write;

import io.colql.internal.execute.Scope;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** New rows for a whole table, with their indexes built before they show. */
final class Reload {
    private final Store store;
    private final long budgetBytes;
    private final Map<IndexHandle, Index> built = new HashMap<>();

    private Reload(Store store, long budgetBytes) {
        this.store = store;
        this.budgetBytes = budgetBytes;
    }

    /** Returns the rows that a function adds to an empty store. */
    static Reload of(Scope.Context<?> context, Consumer<StoreEditor> loader) {
        StoreEditor editor = context.shape().newStore();
        loader.accept(editor);
        return of(context, editor.toStore());
    }

    /** Takes over a store that nothing else will write to. */
    static Reload of(Scope.Context<?> context, Store store) {
        return new Reload(store, context.rebuilder().policy().memoryBudgetBytes());
    }

    /** Builds a version's indexes ahead of {@link #after}, or fails with {@code DUPLICATE_KEY}. */
    void buildIndexesOf(Version version) {
        version.indexes().forEach(this::builtLike);
    }

    private Index builtLike(Index index) {
        return built.computeIfAbsent(index.handle(), handle -> index.builtFor(store, budgetBytes));
    }

    /** Returns the version that follows another with these rows. */
    Version after(Version previous) {
        return previous.next(store, true, index -> builtLike(index).succeeding(index, previous.sequence() + 1));
    }
}
