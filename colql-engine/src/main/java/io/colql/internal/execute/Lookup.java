package io.colql.internal.execute;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.compute.Formula;
import io.colql.internal.compute.Gathered;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Store;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operand of another table, read in a {@link ForeignRow}. */
final class Lookup extends Formula {
    private final ForeignRow row;
    private final Operand value;

    Lookup(String table, String name, ForeignRow row, Operand value) {
        super(table, name, value.type(), List.of(row), List.of(value));
        this.row = row;
        this.value = value;
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        row.forEachTable(action);
        value.forEachTable(action);
    }

    @Override
    public @Nullable StoredColumn origin() {
        return value.origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Store store = row.versionFor(evaluator).store();
        CellSource target = new Evaluator(store, evaluator).cellsOf(value);
        return new Gathered(codec(), (ComputedCells) evaluator.cellsOf(row), target, store);
    }
}
