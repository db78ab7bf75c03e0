package io.colql.internal.relation;

import io.colql.internal.compute.Formula;
import io.colql.internal.compute.Gathered;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operand of another table, read in a {@link ForeignRow}. */
public final class Lookup extends Formula {
    private static final int COST = 512;

    private final ForeignRow row;
    private final Operand value;

    Lookup(String table, String name, ForeignRow row, Operand value) {
        super(table, name, value.type(), List.of(row), List.of(value));
        this.row = row;
        this.value = value;
    }

    public Link link() {
        return row.link();
    }

    /** Returns the operand of the other table. */
    public Operand value() {
        return value;
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        row.forEachTable(action);
        value.forEachTable(action);
    }

    @Override
    public int joinCost() {
        return COST + super.joinCost() + value.joinCost();
    }

    @Override
    public @Nullable StoredColumn origin() {
        return value.origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        ForeignRowCells rows = (ForeignRowCells) evaluator.cellsOf(row);
        return new Gathered(
                codec(), rows, rows.there().cellsOf(value), rows.there().store());
    }
}
