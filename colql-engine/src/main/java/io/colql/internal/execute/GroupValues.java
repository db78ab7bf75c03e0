package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.row.Shape;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One group's key, size and results, in the order of the aggregates. */
public record GroupValues(Shape<?> shape, Row key, long count, List<AggregateTerm> aggregates, List<Object> results) {
    public Object result(AggregateTerm aggregate) {
        if (aggregate.function() == AggregateFunction.COUNT) {
            return count;
        }
        int position = aggregates.indexOf(aggregate);
        if (position < 0) {
            throw new ColqlException(
                    ErrorCode.INVALID_QUERY,
                    "expected one of " + aggregates + ", got " + aggregate + "; pass it to aggregate(...) first");
        }
        return aggregate.toCaller(shape, results.get(position));
    }

    public @Nullable Object keyValue(Term term) {
        Object value = key.get(term.name(), Object.class);
        return value == null ? null : term.toCaller(shape, value);
    }

    /** Groups of different tables are equal if their values are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GroupValues that
                && key.equals(that.key)
                && count == that.count
                && aggregates.equals(that.aggregates)
                && results.equals(that.results);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, count, aggregates, results);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", key + ": ", "").add(count + " rows");
        for (int i = 0; i < results.size(); i++) {
            text.add(aggregates.get(i) + "=" + results.get(i));
        }
        return text.toString();
    }
}
