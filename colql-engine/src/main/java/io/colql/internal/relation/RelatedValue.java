package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.compute.Formula;
import io.colql.internal.operand.Operand;
import java.util.List;
import java.util.function.Consumer;

/** A value that a row gets from its related rows. Its inputs are its keys in this table. */
public abstract class RelatedValue extends Formula {
    /** Above that of any test of this table or of a look-up, so that those come first. */
    private static final int COST = 1 << 13;

    private final Related related;
    private final List<Operand> values;

    /** Takes what the caller wrote, which tells it from other values of the same link. */
    RelatedValue(String table, String name, ColumnType type, Related related, List<Operand> values, Object written) {
        super(
                table,
                name,
                type,
                type.isNullable(),
                related.link().keys(),
                List.of(related.link().farEnd(), written));
        this.related = related;
        this.values = values;
    }

    public final Related related() {
        return related;
    }

    /** Returns the operands of the other table that it reads in the related rows. */
    public final List<Operand> values() {
        return values;
    }

    @Override
    public final int joinCost() {
        return COST;
    }

    @Override
    public final void forEachTable(Consumer<Object> action) {
        super.forEachTable(action);
        action.accept(related.link().other());
        related.forEachOperand(operand -> operand.forEachTable(action));
        values.forEach(operand -> operand.forEachTable(action));
    }
}
