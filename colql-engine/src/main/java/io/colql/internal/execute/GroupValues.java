package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import java.util.List;
import java.util.StringJoiner;

/** One group's key, size and results, in the order of the aggregates. */
public record GroupValues(Row key, long count, List<AggregateTerm> aggregates, List<Object> results) {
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
        return results.get(position);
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
