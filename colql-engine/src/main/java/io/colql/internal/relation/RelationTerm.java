package io.colql.internal.relation;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.ConditionTerm;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relation as a caller wrote it.
 *
 * @param otherKeys a term of the other table for each of the keys
 */
public record RelationTerm(
        List<Term> keys,
        OtherTable other,
        List<Term> otherKeys,
        Expression condition,
        List<SortTerm> order,
        int limit) {
    private static final Expression ALWAYS = Expression.all(List.of());

    public static RelationTerm of(List<Term> keys, OtherTable other, List<Term> otherKeys) {
        Arguments.check(
                !keys.isEmpty() && keys.size() == otherKeys.size(),
                "a relation needs one or more columns, and as many of the other table, got " + keys.size() + " and "
                        + otherKeys.size());
        Limits.check(keys.size(), Limits.KEY_COLUMNS, "columns in the key of a relation", null);
        return new RelationTerm(unnamed(keys), other, unnamed(otherKeys), ALWAYS, List.of(), Related.NO_LIMIT);
    }

    private static List<Term> unnamed(List<Term> terms) {
        return terms.stream().map(Term::unnamed).toList();
    }

    public RelationTerm where(Expression more) {
        checkNoLimit("where");
        Expression both = condition.equals(ALWAYS) ? more : Expression.all(List.of(condition, more));
        return new RelationTerm(keys, other, otherKeys, both, order, limit);
    }

    public RelationTerm orderBy(List<SortTerm> more) {
        checkNoLimit("orderBy");
        List<SortTerm> all = Stream.concat(order.stream(), more.stream()).toList();
        return new RelationTerm(keys, other, otherKeys, condition, all, limit);
    }

    public RelationTerm limit(long rows) {
        long most = Math.min(Arguments.notNegative(rows, "limit"), Limits.ROWS);
        return new RelationTerm(keys, other, otherKeys, condition, order, (int) Math.min(limit, most));
    }

    private void checkNoLimit(String method) {
        if (limit != Related.NO_LIMIT) {
            String detail = "expected " + method + " before limit, since it applies first, but got it after";
            throw new ColqlException(ErrorCode.INVALID_QUERY, other.shape().table(), null, detail, null);
        }
    }

    /** Returns the terms of the other table that its rows are paired, chosen and ordered by. */
    List<Term> termsThere() {
        List<Term> terms = new ArrayList<>(otherKeys);
        terms.addAll(new ConditionTerm(condition).inputs());
        order.forEach(sort -> terms.add(sort.term()));
        return terms;
    }

    /**
     * Binds it, given the operands of its keys.
     *
     * @param ordered whether the order of the rows matters even if all are kept
     */
    Related bind(List<Operand> keyOperands, boolean ordered) {
        Shape<?> shape = other.shape();
        List<Operand> operands = otherKeys.stream().map(key -> key.bind(shape)).toList();
        Link link = Link.checked(keyOperands, other, operands, "a relation to table '" + shape.table() + "'");
        List<SortKey> sortKeys =
                order.stream().map(sort -> sort.on(sort.term().bind(shape))).toList();
        return new Related(
                toString(),
                link,
                Binder.bind(shape, limit == 0 ? ALWAYS.negate() : condition),
                ordered || limit != Related.NO_LIMIT ? sortKeys : List.of(),
                limit);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object object) {
        return object instanceof RelationTerm that
                && other == that.other
                && keys.equals(that.keys)
                && otherKeys.equals(that.otherKeys)
                && condition.equals(that.condition)
                && order.equals(that.order)
                && limit == that.limit;
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, otherKeys, condition);
    }

    /** Returns it without the caller's values. */
    @Override
    public String toString() {
        return "related(" + namesOf(keys) + ", " + other.shape().table() + ", " + namesOf(otherKeys) + ")"
                + (condition.equals(ALWAYS) ? "" : ".where(" + condition + ")")
                + (order.isEmpty()
                        ? ""
                        : ".orderBy(" + order.stream().map(String::valueOf).collect(Collectors.joining(", ")) + ")")
                + (limit == Related.NO_LIMIT ? "" : ".limit(?)");
    }

    static String namesOf(List<Term> terms) {
        return terms.stream().map(Term::name).collect(Collectors.joining(", "));
    }
}
