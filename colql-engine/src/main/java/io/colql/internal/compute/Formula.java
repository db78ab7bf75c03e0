package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operand that is computed from others. Two of one class are equal if their inputs and parameters are. */
public abstract class Formula implements Operand {
    private final String name;
    private final ColumnType type;
    private final Codec codec;
    private final List<Operand> inputs;
    private final List<?> parameters;
    private final int hash;

    /** Its type allows null if an input's does. */
    protected Formula(@Nullable String table, String name, ColumnType type, List<Operand> inputs, List<?> parameters) {
        this(table, name, type, inputs.stream().anyMatch(input -> input.type().isNullable()), inputs, parameters);
    }

    protected Formula(
            @Nullable String table,
            String name,
            ColumnType type,
            boolean nullable,
            List<Operand> inputs,
            List<?> parameters) {
        this.name = name;
        this.type = nullable ? type.nullable() : type;
        this.codec = Operand.codecOf(this.type, table, name);
        this.inputs = inputs;
        this.parameters = parameters;
        this.hash = Objects.hash(inputs, parameters);
    }

    public final Operand input(int index) {
        return inputs.get(index);
    }

    public final List<Operand> inputs() {
        return inputs;
    }

    final CellSource[] openInputs(Evaluator evaluator) {
        return inputs.stream().map(evaluator::cellsOf).toArray(CellSource[]::new);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final ColumnType type() {
        return type;
    }

    @Override
    public final Codec codec() {
        return codec;
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        inputs.forEach(input -> input.forEachTable(action));
    }

    @Override
    public int joinCost() {
        int cost = 0;
        for (Operand input : inputs) {
            cost = Math.max(cost, input.joinCost());
        }
        return cost;
    }

    @Override
    public void addColumns(BitSet columns) {
        inputs.forEach(input -> input.addColumns(columns));
    }

    @Override
    public void addComputed(Set<String> names) {
        names.add(name);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Formula that
                        && getClass() == that.getClass()
                        && hash == that.hash
                        && inputs.equals(that.inputs)
                        && parameters.equals(that.parameters));
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    @Override
    public final String toString() {
        return name;
    }
}
