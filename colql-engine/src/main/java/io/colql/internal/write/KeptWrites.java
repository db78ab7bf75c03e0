package io.colql.internal.write;

import io.colql.internal.execute.RowKey;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Transactions that mirror a change to the table's source. A load that was under way may have read the source too early
 * for them, so it does them again on its rows, in the write that swaps those in.
 */
public final class KeptWrites<T> {
    /** By loading thread, what it must do again. The lists are guarded by the table's lock. */
    private final Map<Thread, List<Function<? super WriteScope<T>, ?>>> loads = new ConcurrentHashMap<>();

    private final Set<Thread> keepers = ConcurrentHashMap.newKeySet();

    KeptWrites() {}

    /** Runs a load, from before it first reads its source until it has replaced the rows. */
    public long during(LongSupplier load) {
        loads.put(Thread.currentThread(), new ArrayList<>());
        try {
            return load.getAsLong();
        } finally {
            loads.remove(Thread.currentThread());
        }
    }

    /** Runs code whose transaction is to be kept. */
    public void keep(Runnable transaction) {
        keepers.add(Thread.currentThread());
        try {
            transaction.run();
        } finally {
            keepers.remove(Thread.currentThread());
        }
    }

    /** Hears of a transaction that is about to be published. */
    void note(Shape<T> shape, Draft draft, Function<? super WriteScope<T>, ?> body) {
        if (loads.isEmpty() || !keepers.contains(Thread.currentThread())) {
            return;
        }
        Commit commit = draft.toCommit(0);
        HashIndex key = RowKey.findTableKey(shape, draft.version());
        // A load may have seen the change too, and then only its outcome can safely be applied twice.
        Function<? super WriteScope<T>, ?> redo =
                commit == null || commit.isReset() || key == null ? body : outcomeOf(shape, commit, key);
        loads.values().forEach(kept -> kept.add(redo));
    }

    private Function<? super WriteScope<T>, ?> outcomeOf(Shape<T> shape, Commit commit, HashIndex key) {
        List<T> written = read(shape, commit.after().store(), commit.updatedRows(), commit.appendedRows());
        Set<List<?>> gone = new LinkedHashSet<>();
        for (T row : read(shape, commit.before().store(), commit.updatedRows(), commit.deletedRows())) {
            gone.add(keyOf(shape, key, row));
        }
        written.forEach(row -> gone.remove(keyOf(shape, key, row)));
        return scope -> {
            gone.forEach(values -> Statements.edit(scope, "deleteByKey", new RowKey(null, values), RowEdit.deleting()));
            return Statements.upsert(scope, written);
        };
    }

    private List<T> read(Shape<T> shape, Store store, int[] some, int[] more) {
        return IntStream.concat(Arrays.stream(some), Arrays.stream(more))
                .mapToObj(row -> shape.read(store, row))
                .toList();
    }

    private List<?> keyOf(Shape<T> shape, HashIndex key, T row) {
        return key.key().columns().stream()
                .map(column -> shape.valueOf(row, column))
                .toList();
    }

    /** Returns what this thread's load must do again. */
    List<Function<? super WriteScope<T>, ?>> missed() {
        return loads.getOrDefault(Thread.currentThread(), List.of());
    }
}
