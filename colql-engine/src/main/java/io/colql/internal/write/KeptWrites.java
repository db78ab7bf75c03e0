package io.colql.internal.write;

import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.Scope;
import io.colql.internal.index.unique.HashIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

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
    void note(Scope<T> table, Draft draft, Function<? super WriteScope<T>, ?> body) {
        if (loads.isEmpty() || !keepers.contains(Thread.currentThread())) {
            return;
        }
        Commit commit = draft.toCommit(0);
        HashIndex key = RowKey.findTableKey(table.shape(), draft.version());
        // A load may have seen the change too, and then only its outcome can safely be applied twice.
        Function<? super WriteScope<T>, ?> redo = commit == null || commit.isReset() || key == null
                ? body
                : new TouchedRows<>(table, commit, key)::applyTo;
        loads.values().forEach(kept -> kept.add(redo));
    }

    /** Returns what this thread's load must do again. */
    List<Function<? super WriteScope<T>, ?>> missed() {
        return loads.getOrDefault(Thread.currentThread(), List.of());
    }
}
