package io.colql.internal.operand;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Store;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the operands of one operation on one store, each of them once. It belongs to the operation's own thread. */
public class Evaluator {
    private final Store store;
    private @Nullable Map<Operand, CellSource> computed;

    public Evaluator(Store store) {
        this.store = store;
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
            cells = operand.open(this);
            computed.put(operand, cells);
        }
        return cells;
    }
}
