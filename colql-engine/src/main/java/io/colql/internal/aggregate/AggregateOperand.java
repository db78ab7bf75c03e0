package io.colql.internal.aggregate;

import io.colql.ColumnType;
import io.colql.internal.compute.Numbers;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.ConditionTerm;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An aggregate bound to a table. As an operand, it has cells in a {@link GroupTable} only. */
public final class AggregateOperand implements Operand {
    /** The number of a group's rows, in any table. */
    public static final AggregateOperand ROWS = new AggregateOperand(null, AggregateTerm.COUNT, List.of());

    private final AggregateTerm term;
    private final List<Operand> inputs;
    private final ColumnType type;
    private final Codec codec;

    private AggregateOperand(@Nullable String table, AggregateTerm term, List<Operand> inputs) {
        this.term = term;
        this.inputs = inputs;
        this.type = switch (term.function()) {
            case COUNT, COUNT_DISTINCT -> ColumnType.INT64;
            case SUM ->
                term.givesDurations()
                        ? ColumnType.DURATION
                        : Numbers.resultOf(inputs.get(0).type());
            case MIN, MAX -> inputs.get(0).type().nullable();
            case AVG, PERCENTILE, STDDEV, CORRELATION ->
                (term.givesDurations() ? ColumnType.DURATION : ColumnType.FLOAT64).nullable();
        };
        // A sum mostly has its values' type, and making a codec is a good part of a small query's time.
        this.codec = !inputs.isEmpty() && type.equals(inputs.get(0).type())
                ? inputs.get(0).codec()
                : Operand.codecOf(
                        type,
                        table,
                        term.arguments().isEmpty()
                                ? null
                                : term.arguments().get(0).name());
    }

    public static AggregateOperand bind(Shape<?> shape, AggregateTerm term) {
        if (term.equals(AggregateTerm.COUNT)) {
            return ROWS;
        }
        AggregateFunction function = term.function();
        Operand passes = term.condition() == null ? null : new ConditionTerm(term.condition()).bind(shape);
        List<Operand> inputs = new ArrayList<>(term.arguments().size());
        for (Term argument : term.arguments()) {
            Operand input = argument.bind(shape);
            if (term.isExtreme()) {
                input.checkOrdered(function.label());
            } else if (function != AggregateFunction.COUNT_DISTINCT && !term.givesDurations()) {
                if (input.type().kind() == ColumnType.Kind.DURATION) {
                    throw input.codec()
                            .unsupported(function.label(), "numbers (sum, avg and percentile also take asDuration())");
                }
                Numbers.check(input, function.label());
            }
            inputs.add(passes == null ? input : new Restricted(shape.table(), input, passes));
        }
        return new AggregateOperand(shape.table(), term, inputs.isEmpty() && passes != null ? List.of(passes) : inputs);
    }

    public AggregateFunction function() {
        return term.function();
    }

    double fraction() {
        return term.fraction();
    }

    public List<Operand> inputs() {
        return inputs;
    }

    Operand input(int index) {
        return inputs.get(index);
    }

    boolean sharesTotalsWith(AggregateOperand other) {
        return inputs.equals(other.inputs) && (function() == other.function() || (adds() && other.adds()));
    }

    private boolean adds() {
        return function() == AggregateFunction.SUM || function() == AggregateFunction.AVG;
    }

    @Override
    public String name() {
        return term.name();
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public Codec codec() {
        return codec;
    }

    @Override
    public @Nullable StoredColumn origin() {
        return term.isExtreme() ? input(0).origin() : null;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        throw new IllegalStateException("The rows of " + name() + " were not grouped");
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        inputs.forEach(input -> input.forEachTable(action));
    }

    @Override
    public void addColumns(BitSet columns) {
        inputs.forEach(input -> input.addColumns(columns));
    }

    @Override
    public void addComputed(Set<String> names) {
        inputs.forEach(input -> input.addComputed(names));
        names.add(name());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AggregateOperand that
                && function() == that.function()
                && fraction() == that.fraction()
                && inputs.equals(that.inputs);
    }

    @Override
    public int hashCode() {
        return Objects.hash(function(), inputs);
    }
}
