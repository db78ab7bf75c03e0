package io.colql.internal.filter;

import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.RowId;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.util.CaseFolding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position in an order, and the conditions that put a row behind it.
 *
 * @param values one for each sort key
 * @param firstTiedRow the id from which on rows with those very values are behind it
 */
public record Keyset(List<SortKey> order, List<@Nullable Object> values, long firstTiedRow) {
    public static final long NO_TIED_ROW = Long.MAX_VALUE;

    private static final String LABEL = "after ?";

    public Criterion behind() {
        Criterion behind =
                among(firstTiedRow == NO_TIED_ROW ? CellSet.NONE : CellSet.range(firstTiedRow, Long.MAX_VALUE));
        for (int i = order.size() - 1; i >= 0; i--) {
            // Written as "not before, and either after or behind in the later keys", whose first half an index can
            // serve.
            Criterion later = Combination.of(false, List.of(from(order.get(i), values.get(i), false), behind));
            behind = Combination.of(true, List.of(from(order.get(i), values.get(i), true), later));
        }
        return behind;
    }

    /** Returns the criterion for having one of some ids, and sorting neither before nor after the values. */
    public Criterion tiesAmong(CellSet rows) {
        List<Criterion> parts = new ArrayList<>(List.of(among(rows)));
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

    /** Returns the filter of one sort key's cells that are after the position's value, or perhaps level with it. */
    public Filter reaching(int key, CellSource cells, boolean inclusive) {
        Criterion criterion = from(order.get(key), values.get(key), inclusive);
        return criterion instanceof TextCriterion text
                ? new TextFilter(text, cells, 0)
                : ((CellCriterion) criterion).on(cells);
    }

    private static Criterion among(CellSet rows) {
        return new CellCriterion(RowId.OPERAND, rows, false, ComparisonKind.OTHER, LABEL);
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
