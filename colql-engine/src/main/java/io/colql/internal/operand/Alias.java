package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import java.util.BitSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operand under the name that a result gives it. */
public record Alias(String name, Operand operand) implements Operand {
    public static Operand of(String name, Operand operand) {
        return name.equals(operand.name()) ? operand : new Alias(name, operand);
    }

    @Override
    public ColumnType type() {
        return operand.type();
    }

    @Override
    public Codec codec() {
        return operand.codec();
    }

    @Override
    public @Nullable StoredColumn origin() {
        return operand.origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return evaluator.cellsOf(operand);
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        operand.forEachTable(action);
    }

    @Override
    public void addColumns(BitSet columns) {
        operand.addColumns(columns);
    }

    @Override
    public void addComputed(Set<String> names) {
        operand.addComputed(names);
    }
}
