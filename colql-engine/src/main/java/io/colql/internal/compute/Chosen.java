package io.colql.internal.compute;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.GrowingPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of several values for each row. Its inputs are the conditions and then the values, all of one type. */
public final class Chosen extends Formula {
    private final int conditions;
    private final @Nullable StoredColumn origin;

    private Chosen(
            String table,
            String name,
            ColumnType type,
            List<Operand> conditions,
            List<Operand> values,
            @Nullable StoredColumn origin) {
        super(
                table,
                name,
                type,
                conditions.isEmpty()
                        ? values.stream().allMatch(value -> value.type().isNullable())
                        : conditions.size() == values.size()
                                || values.stream()
                                        .anyMatch(value -> value.type().isNullable()),
                Stream.concat(conditions.stream(), values.stream()).toList(),
                List.of(conditions.size()));
        this.conditions = conditions.size();
        this.origin = origin;
    }

    /**
     * Returns the choice, or refuses values of different kinds.
     *
     * @param given operands and constants
     * @param widens whether the type of numbers is as wide as in arithmetic. If not, constants must fit the operands'
     */
    public static Operand of(String table, String name, List<Operand> conditions, List<Object> given, boolean widens) {
        Operand first = given.stream()
                .filter(Operand.class::isInstance)
                .map(Operand.class::cast)
                .findFirst()
                .orElseGet(() -> FixedValue.of(table, name, given.get(0)));
        boolean widened = widens && Numbers.isNumber(first.type());
        ColumnType type = widened ? Numbers.resultOf(first.type()) : Operand.withoutNulls(first.type());
        for (Object value : given) {
            if (value instanceof Operand operand) {
                type = common(table, name, type, Operand.withoutNulls(operand.type()));
            } else if (widened || first instanceof FixedValue || isNewName(type, value)) {
                type = common(
                        table, name, type, FixedValue.of(table, name, value).type());
            }
        }
        List<Operand> values = new ArrayList<>();
        for (Object value : given) {
            values.add(
                    value instanceof Operand operand
                            ? Widened.of(table, operand, type)
                            : new FixedValue(table, name, type, Objects.requireNonNull(first.toStored(value))));
        }
        return new Chosen(table, name, type, conditions, values, widened ? null : first.origin());
    }

    /** A dictionary of strings gives way to open text for a constant that it lacks. An enum refuses one. */
    private static boolean isNewName(ColumnType type, Object value) {
        return type.javaType() == String.class
                && value instanceof String text
                && !type.values().contains(text);
    }

    private static ColumnType common(String table, String name, ColumnType a, ColumnType b) {
        if (a.equals(b)) {
            return a;
        }
        if (Numbers.isNumber(a) && Numbers.isNumber(b)) {
            if (Numbers.isFloating(a) || Numbers.isFloating(b)) {
                return ColumnType.FLOAT64;
            }
            if (Numbers.isDecimal(a) || Numbers.isDecimal(b)) {
                return ColumnType.decimal(Math.max(a.scale(), b.scale()));
            }
            return a.javaType() == Integer.class && b.javaType() == Integer.class ? ColumnType.INT32 : ColumnType.INT64;
        }
        if (Ordering.areComparable(a, b)
                && (!a.values().isEmpty() || !b.values().isEmpty())) {
            return ColumnType.STRING;
        }
        if (a.kind() == b.kind() && a.scale() != b.scale()) {
            return a.scale() > b.scale() ? a : b;
        }
        String detail = "expected values of one kind to choose from, got " + a + " and " + b;
        throw new ColqlException(ErrorCode.TYPE_MISMATCH, table, name, detail, null);
    }

    @Override
    public @Nullable StoredColumn origin() {
        return origin;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        CellSource[] sources = openInputs(evaluator);
        CellSource[] values = Arrays.copyOfRange(sources, conditions, sources.length);
        GrowingPool pool = values[0].isInterned() ? sharePool(values, evaluator) : null;
        return new ChosenCells(codec(), pool == null ? null : pool.view(), Arrays.copyOf(sources, conditions), values);
    }

    /** Replaces sources that each have a pool with ones that have the same values in one. */
    private GrowingPool sharePool(CellSource[] values, Evaluator evaluator) {
        long room = 0;
        for (CellSource value : values) {
            room += EditedCells.mostValues(new CellSource[] {value}, evaluator);
        }
        // Each row adds only the value that it chooses, and each constant its own.
        long rows = evaluator.store().rowLimit();
        GrowingPool pool = new GrowingPool((int) Math.min(room, rows + values.length), evaluator.allowance());
        for (int i = 0; i < values.length; i++) {
            values[i] = input(conditions + i) instanceof FixedValue constant
                    ? constant.openIn(pool)
                    : new EditedCells(codec(), new CellSource[] {values[i]}, new TextEdit.Concat(), pool, evaluator);
        }
        return pool;
    }
}
