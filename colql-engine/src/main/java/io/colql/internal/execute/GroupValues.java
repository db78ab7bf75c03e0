package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Lists;
import io.colql.internal.util.Messages;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One group's key, size and results, in the order of the aggregates. */
public record GroupValues(Heading columns, Row key, long count, List<@Nullable Object> results) {
    /** What all groups of a query share. */
    public record Heading(Shape<?> shape, List<Term> keys, List<Term> aggregates) {}

    public Object result(Term aggregate) {
        if (aggregate.unnamed().equals(AggregateTerm.COUNT)) {
            return count;
        }
        int position = GroupOperands.placeOf(aggregate, columns.aggregates);
        if (position < 0) {
            throw new ColqlException(
                    ErrorCode.INVALID_QUERY,
                    "expected one of "
                            + columns.aggregates.stream().map(Term::name).toList() + ", got " + aggregate.name()
                            + "; pass it to aggregate(...) first");
        }
        return AggregateTerm.wrap(aggregate, toCaller(aggregate, results.get(position)));
    }

    /** Returns the value of a key, or of an aggregate that the term is the name of. */
    public @Nullable Object value(Term term) {
        int position = GroupOperands.placeOf(term, columns.keys);
        if (position >= 0) {
            return toCaller(term, key.get(columns.keys.get(position).name()));
        }
        position = GroupOperands.placeOf(term, columns.aggregates);
        if (position < 0) {
            List<String> known = Lists.concat(columns.keys, columns.aggregates).stream()
                    .map(Term::name)
                    .toList();
            throw Messages.unknownColumn(null, term.name(), known);
        }
        return results.get(position);
    }

    /** Returns its key, its count and its aggregates by name. An empty result is null. */
    public Map<String, Object> asJson() {
        Map<String, @Nullable Object> aggregates = new LinkedHashMap<>();
        for (int i = 0; i < results.size(); i++) {
            aggregates.put(columns.aggregates.get(i).name(), results.get(i));
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("key", key);
        json.put("count", count);
        json.put("aggregates", aggregates);
        return json;
    }

    private @Nullable Object toCaller(Term term, @Nullable Object value) {
        return value == null ? null : term.toCaller(columns.shape, value);
    }

    /** Groups of different tables are equal if their values are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GroupValues that
                && key.equals(that.key)
                && count == that.count
                && columns.aggregates.equals(that.columns.aggregates)
                && results.equals(that.results);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, count, results);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", key + ": ", "").add(count + " rows");
        for (int i = 0; i < results.size(); i++) {
            Term aggregate = columns.aggregates.get(i);
            text.add(aggregate.name() + "=" + AggregateTerm.wrap(aggregate, results.get(i)));
        }
        return text.toString();
    }
}
