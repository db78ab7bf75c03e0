package io.colql.internal.filter;

import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.util.CaseFolding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions that put a row behind a position in an order. */
public final class Keyset {
    private static final String LABEL = "after ?";

    private Keyset() {}

    /**
     * Returns the criterion for coming after some values, one for each key.
     *
     * @param onTie what a row must meet that has those very values
     */
    public static Criterion after(List<SortKey> order, List<@Nullable Object> values, Criterion onTie) {
        Criterion behind = onTie;
        for (int i = order.size() - 1; i >= 0; i--) {
            // Written as "not before, and either after or behind in the later keys", whose first half an index can
            // serve.
            Criterion later = Combination.of(false, List.of(from(order.get(i), values.get(i), false), behind));
            behind = Combination.of(true, List.of(from(order.get(i), values.get(i), true), later));
        }
        return behind;
    }

    /** Returns the criterion for sorting neither before nor after some values. */
    public static Criterion tiesWith(List<SortKey> order, List<@Nullable Object> values) {
        List<Criterion> parts = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            parts.add(from(order.get(i), values.get(i), true));
            parts.add(from(order.get(i).reversed(), values.get(i), true));
        }
        return Combination.of(true, parts);
    }

    public static Criterion equalTo(Operand operand, @Nullable Object value) {
        return value == null
                ? new CellCriterion(operand, CellSet.NONE, true, ComparisonKind.EQUALITY, LABEL)
                : compare(operand, Operator.EQ, value);
    }

    /** Returns the filter of the rows that do not sort after one whose interned value is not null. */
    public static Filter textUpTo(Operand operand, CellOrder order, int row, int rowLimit) {
        ValuePool pool = order.cells().pool();
        int code = (int) order.cells().cell(row);
        boolean folded = order.collation() == Collation.FOLDED;
        List<byte[]> bound = List.of(folded ? CaseFolding.fold(pool.text(code)) : pool.value(code));
        Operator operator = order.direction().descending() ? Operator.GTE : Operator.LTE;
        BytesPredicate test = order.collation() instanceof Alphabetical language
                ? new AlphabeticalBound(language.alphabet(), operator, pool.text(code))
                : TextMatchers.comparing(operator, bound, folded);
        return new TextFilter(
                new TextCriterion(operand, test, order.direction().nullsFirst(), LABEL), order.cells(), rowLimit);
    }

    /** Returns the criterion for sorting after a value by one key, or perhaps level with it. */
    private static Criterion from(SortKey key, @Nullable Object value, boolean inclusive) {
        Operand operand = key.operand();
        boolean nullsFirst = key.direction().nullsFirst();
        if (value == null) {
            return new CellCriterion(
                    operand,
                    nullsFirst ? CellSet.ALL : CellSet.NONE,
                    inclusive,
                    nullsFirst ? ComparisonKind.OTHER : ComparisonKind.EQUALITY,
                    LABEL);
        }
        Operator up = inclusive ? Operator.GTE : Operator.GT;
        Operator down = inclusive ? Operator.LTE : Operator.LT;
        Operator operator = key.direction().descending() ? down : up;
        if (key.collation() instanceof Alphabetical language) {
            Object text = operand.codec().convert(value);
            AlphabeticalBound bound = new AlphabeticalBound(
                    language.alphabet(), operator, text instanceof Enum<?> constant ? constant.name() : (String) text);
            return operand.codec() instanceof BytesCodec
                    ? new TextCriterion(operand, bound, !nullsFirst, LABEL)
                    : new CellCriterion(
                            operand, bound.among(operand.type().values()), !nullsFirst, ComparisonKind.OTHER, LABEL);
        }
        if (operand.codec() instanceof BytesCodec codec) {
            boolean folded = key.collation() == Collation.FOLDED;
            byte[] bound = folded ? CaseFolding.fold((String) codec.convert(value)) : codec.toBytes(value);
            return new TextCriterion(
                    operand, TextMatchers.comparing(operator, List.of(bound), folded), !nullsFirst, LABEL);
        }
        return new CellCriterion(
                operand,
                ((CellCriterion) compare(operand, operator, value)).cells,
                !nullsFirst,
                ComparisonKind.RANGE,
                LABEL);
    }

    private static Criterion compare(Operand operand, Operator operator, Object value) {
        return Binder.bind(
                operand, new Expression.Comparison(ColumnName.of(operand.name()), operator, List.of(value), false));
    }
}
