package io.colql.internal.filter;

import io.colql.ColumnType;
import io.colql.internal.compute.Ordering;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.CollectionCodec;
import io.colql.internal.type.Position;
import io.colql.internal.type.ValueType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a condition to a table, checking its columns and literals. */
public final class Binder {
    private Binder() {}

    public static Criterion bind(Shape<?> shape, Expression expression) {
        return bind(expression, comparison -> {
            boolean nullTest =
                    comparison.operator() == Operator.IS_NULL || comparison.operator() == Operator.IS_NOT_NULL;
            if (nullTest && comparison.term() instanceof ColumnName name) {
                // An embedded record is null when all its columns are.
                return Combination.of(
                        wantsNull(comparison),
                        name.bindAll(shape).stream()
                                .map(column -> nullTest(column, comparison))
                                .toList());
            }
            return bindComparison(shape.table(), term -> term.bind(shape), comparison);
        });
    }

    /** Binds a condition whose terms a function gives the operands of. */
    public static Criterion bind(String table, Function<Term, Operand> operands, Expression expression) {
        return bind(expression, comparison -> bindComparison(table, operands, comparison));
    }

    private static Criterion bind(Expression expression, Function<Expression.Comparison, Criterion> comparisons) {
        if (expression instanceof Expression.Junction junction) {
            List<Criterion> parts = new ArrayList<>();
            for (Expression part : junction.flatten()) {
                parts.add(bind(part, comparisons));
            }
            return Combination.of(junction.all(), parts);
        }
        return comparisons.apply((Expression.Comparison) expression);
    }

    private static Criterion bindComparison(
            String table, Function<Term, Operand> operands, Expression.Comparison comparison) {
        if (comparison.comparesTerms()) {
            return comparison.operator() == Operator.BETWEEN
                    ? bind(table, operands, asTwoBounds(comparison))
                    : betweenOperands(table, operands, comparison);
        }
        Operand operand = operands.apply(comparison.term());
        StoredColumn origin = operand.origin();
        return bind(
                operand,
                origin != null && origin.converter() != null ? comparison.withLiterals(operand::toStored) : comparison);
    }

    /** Returns the criterion that an operand has one of some values as its codec takes them, of which null may be one. */
    public static Criterion among(Operand operand, Collection<@Nullable Object> values) {
        Term term = ColumnName.of(operand.name());
        List<@Nullable Object> present = new ArrayList<>(values);
        boolean hasNull = present.remove(null);
        Criterion in = bind(operand, new Expression.Comparison(term, Operator.IN, present, false));
        Criterion isNull = nullTest(operand, new Expression.Comparison(term, Operator.IS_NULL, List.of(), false));
        return !hasNull ? in : present.isEmpty() ? isNull : Combination.of(false, List.of(in, isNull));
    }

    private static Expression asTwoBounds(Expression.Comparison between) {
        Expression both = Expression.all(List.of(
                Expression.compare(
                        between.term(), Operator.GTE, between.literals().subList(0, 1)),
                Expression.compare(
                        between.term(), Operator.LTE, between.literals().subList(1, 2))));
        return between.negated() ? both.negate() : both;
    }

    private static Criterion betweenOperands(
            String table, Function<Term, Operand> operands, Expression.Comparison comparison) {
        Term other = (Term) Objects.requireNonNull(comparison.literals().get(0));
        Operand signs = Ordering.of(table, operands.apply(comparison.term()), operands.apply(other));
        CellCriterion againstZero = (CellCriterion) bind(signs, comparison.withLiterals(literal -> 0));
        return new CellCriterion(signs, againstZero.cells, false, ComparisonKind.OTHER, comparison.labelWithTerms());
    }

    /** Binds a comparison whose literals are as the operand's codec takes them. */
    static Criterion bind(Operand operand, Expression.Comparison comparison) {
        Codec codec = operand.codec();
        return switch (comparison.operator()) {
            case IS_NULL, IS_NOT_NULL -> nullTest(operand, comparison);
            case EQ, NE, IN, NOT_IN -> membership(operand, codec, comparison);
            case GT, GTE, LT, LTE, BETWEEN -> range(operand, codec, comparison);
            case HAS, HAS_ANY, HAS_ALL, IS_EMPTY -> elementTest(operand, comparison);
            default -> textMatch(operand, codec, comparison);
        };
    }

    private static Criterion nullTest(Operand operand, Expression.Comparison comparison) {
        return wantsNull(comparison)
                ? new CellCriterion(operand, CellSet.NONE, true, ComparisonKind.EQUALITY, comparison.label())
                : CellCriterion.notNull(operand, comparison.label());
    }

    private static boolean wantsNull(Expression.Comparison comparison) {
        return (comparison.operator() == Operator.IS_NULL) != comparison.negated();
    }

    private static Criterion elementTest(Operand operand, Expression.Comparison comparison) {
        if (!(operand.codec() instanceof CollectionCodec codec)) {
            throw operand.codec().unsupported(comparison.operator().method(), "a set or a list");
        }
        List<byte[]> elements = new ArrayList<>();
        for (Object literal : comparison.literals()) {
            Stream.ofNullable(codec.locateElement(literal)).forEach(elements::add);
        }
        boolean possible = elements.size() == comparison.literals().size();
        ElementTest test = switch (comparison.operator()) {
            case IS_EMPTY -> new ElementTest(ElementTest.Need.EMPTY, elements);
            case HAS_ALL ->
                possible
                        ? new ElementTest(ElementTest.Need.ALL, elements)
                        : new ElementTest(ElementTest.Need.ANY, new ArrayList<>());
            default -> new ElementTest(ElementTest.Need.ANY, elements);
        };
        return text(operand, test, comparison);
    }

    private static Criterion membership(Operand operand, Codec codec, Expression.Comparison comparison) {
        Operator operator = comparison.operator();
        boolean excludes = (operator == Operator.NE || operator == Operator.NOT_IN) != comparison.negated();
        List<@Nullable Object> literals = comparison.literals();
        if (literals.isEmpty()) {
            // No comparison takes place, so none is unknown: even a null is not in the empty list.
            return excludes
                    ? Combination.ALWAYS
                    : CellCriterion.among(operand, CellSet.NONE, false, comparison.label());
        }
        if (codec instanceof BytesCodec bytes) {
            List<byte[]> values = new ArrayList<>(literals.size());
            literals.forEach(literal -> values.add(bytes.toBytes(codec.literal(literal))));
            return new ValueCriterion(operand, values, excludes, comparison.label());
        }
        CellSet cells;
        if (literals.size() == 1) {
            cells = locate(codec, comparison, 0).equal();
        } else {
            CellSet.Builder union = new CellSet.Builder();
            for (int i = 0; i < literals.size(); i++) {
                union.add(locate(codec, comparison, i).equal());
            }
            cells = union.build();
        }
        return CellCriterion.among(operand, cells, excludes, comparison.label());
    }

    private static Criterion range(Operand operand, Codec codec, Expression.Comparison comparison) {
        operand.checkOrdered(comparison.operator().method());
        if (codec instanceof BytesCodec bytes) {
            List<byte[]> bounds = comparison.literals().stream()
                    .map(literal -> bytes.toBytes(codec.literal(literal)))
                    .toList();
            return text(operand, TextMatchers.comparing(comparison.operator(), bounds, false), comparison);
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
        return new CellCriterion(
                operand,
                comparison.negated() ? cells.complement() : cells,
                false,
                ComparisonKind.RANGE,
                comparison.label());
    }

    private static Criterion textMatch(Operand operand, Codec codec, Expression.Comparison comparison) {
        ColumnType type = operand.type();
        if (type.kind() != ColumnType.Kind.STRING && type.kind() != ColumnType.Kind.DICTIONARY) {
            throw codec.unsupported(comparison.operator().method(), "text");
        }
        Codec strings = Codecs.beside(codec, ValueType.STRING);
        String needle =
                (String) strings.convert(codec.literal(comparison.literals().get(0)));
        BytesPredicate matcher = comparison.operator() == Operator.LIKE
                ? LikePattern.compile(needle, codec)
                : TextMatchers.matching(comparison.operator(), needle);
        if (type.kind() == ColumnType.Kind.STRING) {
            return text(operand, matcher, comparison);
        }
        CellSet.Builder codes = new CellSet.Builder();
        for (int code = 0; code < type.values().size(); code++) {
            byte[] value = type.values().get(code).getBytes(StandardCharsets.UTF_8);
            if (matcher.test(value, 0, value.length) != comparison.negated()) {
                codes.add(CellSet.range(code, code));
            }
        }
        ComparisonKind kind =
                matcher instanceof TextRange && !comparison.negated() ? ComparisonKind.RANGE : ComparisonKind.OTHER;
        return new CellCriterion(operand, codes.build(), false, kind, comparison.label());
    }

    private static Criterion text(Operand operand, BytesPredicate matcher, Expression.Comparison comparison) {
        BytesPredicate test = comparison.negated() ? new NegatedTest(matcher) : matcher;
        return new TextCriterion(operand, test, false, comparison.label());
    }

    private static Position locate(Codec codec, Expression.Comparison comparison, int literal) {
        return ((CellCodec) codec).locate(codec.literal(comparison.literals().get(literal)));
    }
}
