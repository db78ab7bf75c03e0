package io.colql.internal.operand;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens the operands of one operation on one store, each of them once. It belongs to the operation's own thread. */
public class Evaluator {
    /** What a computed value takes for each row of the page that it is worked out for. */
    private static final int COMPUTED_ROW_BYTES = 2 * Long.BYTES;

    private final Store store;
    private @Nullable Map<Operand, CellSource> computed;

    /** The version of each table that the operation reads. */
    private final Map<Object, ?> versions;

    private final @Nullable Evaluator parent;
    private @Nullable Allowance allowance;

    public Evaluator(Store store) {
        this(store, Map.of(), null);
    }

    /** Creates the evaluator of an operation whose operands {@linkplain Operand#forEachTable read other tables}. */
    public static Evaluator across(Store store, Map<Object, ?> versions) {
        return new Evaluator(store, versions, null);
    }

    /** Creates an evaluator of other rows, which sees the same versions of tables as its parent. */
    public Evaluator(Store store, @Nullable Evaluator parent) {
        this(store, parent == null ? Map.of() : parent.versions, parent);
    }

    private Evaluator(Store store, Map<Object, ?> versions, @Nullable Evaluator parent) {
        this.store = store;
        this.versions = versions;
        this.parent = parent;
    }

    /** Returns the version of another table that the operation reads. */
    public final <V> V versionOf(Object table, Class<V> type) {
        return type.cast(Objects.requireNonNull(versions.get(table), "An operand did not name a table that it reads"));
    }

    /** Returns the count of the operation's memory. The evaluators of groups may ask from other threads. */
    public final synchronized Allowance allowance() {
        if (allowance == null) {
            allowance = parent == null ? new Allowance() : parent.allowance();
        }
        return allowance;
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
