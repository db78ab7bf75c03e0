package io.colql.internal.write;

import io.colql.internal.execute.Scope;
import io.colql.internal.execute.Sieve;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** New rows for a whole table, with their indexes built before they show. */
final class Reload {
    /** From this size on, the indexes are built side by side, on the threads that a scan may use. */
    private static final int PARALLEL_ROWS = 100_000;

    private final Store store;
    private final long budgetBytes;
    private final boolean inParallel;
    private final Map<IndexHandle, Index> built = new ConcurrentHashMap<>();

    private Reload(Store store, long budgetBytes, boolean inParallel) {
        this.inParallel = inParallel;
        this.store = store;
        this.budgetBytes = budgetBytes;
    }

    /** Returns the rows that a function adds to an empty store. */
    static Reload of(Scope.Context<?> context, Consumer<StoreEditor> loader) {
        StoreEditor editor = context.shape().newStore();
        loader.accept(editor);
        Sieve sieve = context.retention().ofLoads();
        if (sieve != null) {
            sieve.dropFrom(editor, IntStream.range(0, editor.nextRow())); // A snapshot file is read whole.
        }
        return of(context, editor.toStore());
    }

    /** Takes over a store that nothing else will write to. */
    static Reload of(Scope.Context<?> context, Store store) {
        return new Reload(
                store,
                context.rebuilder().policy().memoryBudgetBytes(),
                context.scanThreads() > 1 && store.rowLimit() >= PARALLEL_ROWS);
    }

    /** Builds a version's indexes ahead of {@link #after}, or fails with {@code DUPLICATE_KEY}. */
    void buildIndexesOf(Version version) {
        Stream<Index> indexes = version.indexes().stream();
        Map<IndexHandle, RuntimeException> failures = new ConcurrentHashMap<>();
        (inParallel ? indexes.parallel() : indexes).forEach(index -> {
            try {
                builtLike(index);
            } catch (RuntimeException failure) {
                failures.put(index.handle(), failure);
            }
        });
        // The first index's, whichever thread was quicker.
        version.indexes().stream()
                .map(index -> failures.get(index.handle()))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(failure -> {
                    throw failure;
                });
    }

    private Index builtLike(Index index) {
        Index made = built.get(index.handle());
        if (made == null) {
            made = index.builtFor(store, budgetBytes);
            built.put(index.handle(), made);
        }
        return made;
    }

    /** Returns the version that follows another with these rows. */
    Version after(Version previous) {
        return previous.next(store, true, index -> builtLike(index).succeeding(index, previous.sequence() + 1));
    }
}
