package io.colql.internal.filter;

import io.colql.ColumnType;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Position;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a condition to a table, checking its columns and operands. */
public final class Binder {
    private Binder() {}

    public static Criterion bind(Shape<?> shape, Expression expression) {
        if (expression instanceof Expression.Junction junction) {
            List<Criterion> parts = new ArrayList<>();
            for (Expression part : junction.flatten()) {
                parts.add(bind(shape, part));
            }
            return Combination.of(junction.all(), parts);
        }
        Expression.Comparison comparison = (Expression.Comparison) expression;
        int column = shape.indexOf(comparison.column());
        Codec codec = shape.codec(column);
        return switch (comparison.operator()) {
            case IS_NULL, IS_NOT_NULL -> nullTest(column, comparison);
            case EQ, NE, IN, NOT_IN -> membership(column, codec, comparison);
            case GT, GTE, LT, LTE, BETWEEN -> range(column, codec, comparison);
            default -> textMatch(column, codec, comparison);
        };
    }

    private static Criterion nullTest(int column, Expression.Comparison comparison) {
        boolean wantsNull = (comparison.operator() == Operator.IS_NULL) != comparison.negated();
        return wantsNull
                ? new CellFilter(column, CellSet.NONE, true, Reach.POINTS, comparison.label())
                : new CellFilter(column, CellSet.ALL, false, Reach.BROAD, comparison.label());
    }

    private static Criterion membership(int column, Codec codec, Expression.Comparison comparison) {
        Operator operator = comparison.operator();
        boolean excludes = (operator == Operator.NE || operator == Operator.NOT_IN) != comparison.negated();
        List<@Nullable Object> operands = comparison.operands();
        if (operands.isEmpty()) {
            // No comparison takes place, so none is unknown: even a null is not in the empty list.
            return excludes ? Combination.ALWAYS : CellFilter.among(column, CellSet.NONE, false, comparison.label());
        }
        if (codec instanceof BytesCodec bytes) {
            List<byte[]> values = new ArrayList<>(operands.size());
            operands.forEach(operand -> values.add(bytes.toBytes(codec.operand(operand))));
            return new ValueCriterion(column, values, excludes, comparison.label());
        }
        CellSet cells;
        if (operands.size() == 1) {
            cells = locate(codec, comparison, 0).equal();
        } else {
            CellSet.Builder union = new CellSet.Builder();
            for (int i = 0; i < operands.size(); i++) {
                union.add(locate(codec, comparison, i).equal());
            }
            cells = union.build();
        }
        return CellFilter.among(column, cells, excludes, comparison.label());
    }

    private static Criterion range(int column, Codec codec, Expression.Comparison comparison) {
        if (codec instanceof BytesCodec bytes) {
            List<byte[]> bounds = comparison.operands().stream()
                    .map(operand -> bytes.toBytes(codec.operand(operand)))
                    .toList();
            return text(column, TextMatchers.comparing(comparison.operator(), bounds), comparison);
        }
        Position bound = locate(codec, comparison, 0);
        CellSet cells = switch (comparison.operator()) {
            case GT -> bound.atMost().complement();
            case GTE -> bound.atLeast();
            case LT -> bound.atLeast().complement();
            case LTE -> bound.atMost();
            default ->
                CellSet.intersection(
                        List.of(bound.atLeast(), locate(codec, comparison, 1).atMost()));
        };
        return new CellFilter(
                column, comparison.negated() ? cells.complement() : cells, false, Reach.RANGES, comparison.label());
    }

    private static Criterion textMatch(int column, Codec codec, Expression.Comparison comparison) {
        ColumnType type = codec.type();
        if (type.kind() != ColumnType.Kind.STRING && type.kind() != ColumnType.Kind.DICTIONARY) {
            throw codec.unsupported(comparison.operator().label().replace(" ?", ""), "text");
        }
        Codec strings = type.kind() == ColumnType.Kind.STRING ? codec : codec.as(ColumnType.STRING);
        String needle =
                (String) strings.convert(codec.operand(comparison.operands().get(0)));
        BytesPredicate matcher = TextMatchers.matching(comparison.operator(), needle);
        if (type.kind() == ColumnType.Kind.STRING) {
            return text(column, matcher, comparison);
        }
        CellSet.Builder codes = new CellSet.Builder();
        for (int code = 0; code < type.values().size(); code++) {
            byte[] value = type.values().get(code).getBytes(StandardCharsets.UTF_8);
            if (matcher.test(value, 0, value.length) != comparison.negated()) {
                codes.add(CellSet.range(code, code));
            }
        }
        return new CellFilter(column, codes.build(), false, Reach.BROAD, comparison.label());
    }

    private static Criterion text(int column, BytesPredicate matcher, Expression.Comparison comparison) {
        BytesPredicate test = comparison.negated() ? (bytes, from, to) -> !matcher.test(bytes, from, to) : matcher;
        return new TextCriterion(column, test, comparison.label());
    }

    private static Position locate(Codec codec, Expression.Comparison comparison, int operand) {
        return ((CellCodec) codec).locate(codec.operand(comparison.operands().get(operand)));
    }
}
