package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Derived;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.util.Lists;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds terms to the groups of a query, whose columns are its keys and aggregates, and collects the aggregates they need. */
final class GroupOperands {
    private final GroupSpec<?> spec;
    private final List<AggregateOperand> aggregates = new ArrayList<>();

    GroupOperands(GroupSpec<?> spec) {
        this.spec = spec;
    }

    List<AggregateOperand> aggregates() {
        return aggregates;
    }

    Criterion bind(Expression condition) {
        return Binder.bind(spec.shape().table(), this::bind, condition);
    }

    SortKey bind(SortTerm sort) {
        return sort.on(bind(sort.term()));
    }

    Operand bind(Term given) {
        Term term = given.unnamed();
        if (term instanceof AggregateTerm aggregate) {
            AggregateOperand operand = AggregateOperand.bind(spec.shape(), aggregate);
            if (!aggregates.contains(operand)) {
                aggregates.add(operand);
            }
            return operand;
        }
        int key = placeOf(term, spec.keyTerms());
        if (key >= 0) {
            return spec.keys().get(key);
        }
        int named = placeOf(term, spec.aggregates());
        if (named >= 0 && term instanceof ColumnName) {
            return bind(spec.aggregates().get(named));
        }
        if (term instanceof Derived derived) {
            return derived.apply(
                    spec.shape().table(),
                    derived.inputs().stream().map(this::bind).toList());
        }
        // What the table itself lacks is refused as such.
        term.bindGroupKey(spec.shape());
        throw spec.rows().spec().invalid("expected an aggregate or a column grouped by, got " + term.name());
    }

    /**
     * Returns where a list has a term under any name, or else has the name that the term is; or -1. So a collection's
     * name stands for its elements.
     */
    static int placeOf(Term term, List<Term> terms) {
        int exact = terms.indexOf(term);
        for (int i = 0; exact < 0 && i < terms.size(); i++) {
            if (terms.get(i).unnamed().equals(term.unnamed())) {
                return i;
            }
        }
        for (int i = 0; exact < 0 && term instanceof ColumnName && i < terms.size(); i++) {
            if (terms.get(i).name().equals(term.name())) {
                return i;
            }
        }
        return exact;
    }

    /**
     * Returns an operand for each of a record's columns: the key or aggregate of that name, or for {@code count} the
     * number of rows. The others take the computed keys and the aggregates that have no name, in order.
     */
    List<Operand> bindColumns(List<String> names) {
        List<Term> all = Lists.concat(spec.keyTerms(), spec.aggregates());
        Map<String, Term> named = new LinkedHashMap<>();
        List<Term> unnamed = new ArrayList<>();
        for (Term term : all) {
            if (!(term instanceof Derived || term instanceof AggregateTerm)) {
                named.put(term.name(), term);
            } else if (!(term.equals(AggregateTerm.COUNT) && names.contains("count"))) {
                unnamed.add(term);
            }
        }
        named.putIfAbsent("count", AggregateTerm.COUNT);
        List<String> others =
                names.stream().filter(name -> !named.containsKey(name)).toList();
        if (!others.isEmpty() && others.size() != unnamed.size()) {
            String detail = "expected a key or an aggregate of this name, but the groups have "
                    + Messages.list(named.keySet()) + "; name one with as(\"" + others.get(0) + "\")";
            throw new ColqlException(ErrorCode.INVALID_COLUMN, spec.shape().table(), others.get(0), detail, null);
        }
        return names.stream()
                .map(name -> Alias.of(
                        name, bind(named.containsKey(name) ? named.get(name) : unnamed.get(others.indexOf(name)))))
                .toList();
    }
}
