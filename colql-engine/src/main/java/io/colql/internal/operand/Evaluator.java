package io.colql.internal.operand;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the operands of one operation on one store, each of them once. It belongs to the operation's own thread. */
public class Evaluator {
    /** What a computed value takes for each row of the page that it is worked out for. */
    private static final int COMPUTED_ROW_BYTES = 2 * Long.BYTES;

    private final Store store;
    private @Nullable Map<Operand, CellSource> computed;

    /** What the operation has read of each table that it looks into, or null if there is none yet. */
    private @Nullable IdentityHashMap<Object, Object> pinned;

    private final @Nullable Evaluator parent;

    public Evaluator(Store store) {
        this(store, null);
    }

    /** Creates an evaluator of other rows, which sees the same versions of tables as its parent. */
    public Evaluator(Store store, @Nullable Evaluator parent) {
        this.store = store;
        this.parent = parent;
    }

    /** Returns the version of a table that the operation reads: the one that the first call for it supplied. */
    @SuppressWarnings("unchecked")
    public <V> V pin(Object table, Supplier<V> version) {
        if (parent != null) {
            return parent.pin(table, version);
        }
        // The evaluators of groups may ask from other threads.
        synchronized (this) {
            if (pinned == null) {
                pinned = new IdentityHashMap<>(2);
            }
            return (V) pinned.computeIfAbsent(table, unused -> version.get());
        }
    }

    /** Returns the count of the operation's memory. */
    public final Allowance allowance() {
        return pin(Allowance.class, Allowance::new);
    }

    public final Store store() {
        return store;
    }

    public CellSource cellsOf(Operand operand) {
        if (operand instanceof StoredColumn column) {
            return column.in(store);
        }
        if (computed == null) {
            computed = new HashMap<>();
        }
        // Not computeIfAbsent, since an operand opens those that it is made from.
        CellSource cells = computed.get(operand);
        if (cells == null) {
            long pageBytes = (long) COMPUTED_ROW_BYTES * Math.min(store.rowLimit(), Layout.PAGE_ROWS);
            Limits.checkHeap(computed.size() * pageBytes, "computed values", null);
            cells = operand.open(this);
            computed.put(operand, cells);
        }
        return cells;
    }
}
