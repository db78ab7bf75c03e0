package io.colql.internal.relation;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ArithmeticTerm;
import io.colql.internal.expression.Derived;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.ConditionTerm;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Limits;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value of a relation as a caller wrote it.
 *
 * @param arguments the aggregate, the value of a set's elements, or the columns of nested rows
 * @param record what nested rows are read into, if they are not the table's own
 * @param depth how many relations lie inside each other in it
 */
public record RelatedTerm(
        RelationTerm relation,
        Kind kind,
        List<Term> arguments,
        @Nullable Class<?> record,
        int operations,
        int depth) implements Derived {
    /** What is asked of the related rows. */
    public enum Kind {
        EXISTS,
        AGGREGATE,
        VALUES,
        ROWS
    }

    /** Returns the term, or fails with {@code LIMIT_EXCEEDED}. */
    public static Term of(RelationTerm relation, Kind kind, List<Term> arguments, @Nullable Class<?> record) {
        List<Term> inside = relation.termsThere();
        inside.addAll(relation.keys());
        inside.addAll(arguments);
        int depth = 1 + inside.stream().mapToInt(RelatedTerm::depthOf).max().orElse(0);
        Limits.check(depth, Limits.RELATION_DEPTH, "relations inside each other", null);
        long operations =
                1 + inside.stream().mapToLong(RelatedTerm::operationsOf).sum();
        return Derived.checked(new RelatedTerm(
                relation, kind, arguments, record, (int) Math.min(operations, Integer.MAX_VALUE), depth));
    }

    /** Returns the value of an aggregate, or of a formula of aggregates, for each row's related rows. */
    public static Term aggregating(RelationTerm relation, Term aggregate) {
        Term term = aggregate.unnamed();
        if (term instanceof ArithmeticTerm both) {
            return ArithmeticTerm.of(
                    aggregating(relation, both.left()), both.operation(), aggregating(relation, both.right()));
        }
        return term instanceof AggregateTerm ? of(relation, Kind.AGGREGATE, List.of(term), null) : term;
    }

    private static int depthOf(Term term) {
        return term.unnamed() instanceof RelatedTerm related
                ? related.depth
                : partsOf(term.unnamed()).mapToInt(RelatedTerm::depthOf).max().orElse(0);
    }

    private static long operationsOf(Term term) {
        return term instanceof AggregateTerm
                ? partsOf(term).mapToLong(Term::operations).sum()
                : term.operations();
    }

    private static Stream<Term> partsOf(Term term) {
        if (term instanceof AggregateTerm aggregate) {
            Stream<Term> condition = Stream.ofNullable(aggregate.condition()).map(ConditionTerm::new);
            return Stream.concat(aggregate.arguments().stream(), condition);
        }
        Stream<Term> inputs = term instanceof Derived derived ? derived.inputs().stream() : Stream.empty();
        return term instanceof LookupTerm lookup ? Stream.concat(inputs, Stream.of(lookup.value())) : inputs;
    }

    @Override
    public String name() {
        return relation + "."
                + (kind == Kind.AGGREGATE
                        ? arguments.get(0).name()
                        : kind.name().toLowerCase(Locale.ROOT) + "(" + RelationTerm.namesOf(arguments) + ")");
    }

    @Override
    public List<Term> inputs() {
        return relation.keys();
    }

    @Override
    public Operand apply(String table, List<Operand> keys) {
        Shape<?> shape = relation.other().shape();
        Related related = relation.bind(keys, false);
        return switch (kind) {
            case EXISTS ->
                new Exists(
                        table,
                        name(),
                        new Related(related.name(), related.link(), related.condition(), List.of(), Related.NO_LIMIT),
                        this,
                        false);
            case AGGREGATE -> {
                AggregateTerm aggregate = (AggregateTerm) arguments.get(0);
                yield new RelatedAggregate(
                        table, name(), related, AggregateOperand.bind(shape, aggregate), aggregate, this);
            }
            case VALUES ->
                new RelatedSet(table, name(), related, arguments.get(0).bind(shape), this);
            case ROWS -> {
                String detail =
                        "rows() can only be selected; to test, order or group by them, use exists, count or values";
                throw new ColqlException(ErrorCode.INVALID_QUERY, table, name(), detail, null);
            }
        };
    }

    /** Returns the operand of nested rows, under the name that a result gives it. */
    Operand bindRows(Shape<?> shape, String name) {
        Shape<?> other = relation.other().shape();
        Related related =
                relation.bind(inputs().stream().map(key -> key.bind(shape)).toList(), true);
        if (record != null) {
            return new RelatedList(
                    shape.table(), name, related, Projections.records(other, record, arguments), record, this);
        }
        return arguments.isEmpty()
                ? new RelatedList(shape.table(), name, related, other.whole(), other.rowType(), this)
                : new RelatedList(shape.table(), name, related, Projections.rows(other, arguments), Row.class, this);
    }

    @Override
    public Object toCaller(Shape<?> shape, Object value) {
        return kind == Kind.AGGREGATE
                ? arguments.get(0).toCaller(relation.other().shape(), value)
                : value;
    }

    @Override
    public String toString() {
        return name();
    }
}
