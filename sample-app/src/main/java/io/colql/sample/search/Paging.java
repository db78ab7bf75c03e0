package io.colql.sample.search;

import static io.colql.Columns.col;
import static java.util.Objects.requireNonNullElse;

import io.colql.ColqlException;
import io.colql.ReadQuery;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.PositiveOrZero;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The request parameters that order a search and choose its window.
 *
 * @param sort column names, each with a leading minus for descending order
 * @param offset how many rows to skip; by default none
 * @param limit how many rows to return at most; by default 20
 */
public record Paging(
        @Nullable List<String> sort,
        @PositiveOrZero @Nullable Long offset,
        @PositiveOrZero @Max(1000) @Nullable Long limit) {

    /** Returns the query in this order and window. */
    public <T> ReadQuery<T> applyTo(ReadQuery<T> query) {
        return window(order(query));
    }

    /** Returns the query in this order, to which a caller may add keys that break ties. */
    public <T> ReadQuery<T> order(ReadQuery<T> query) {
        ReadQuery<T> ordered = query;
        for (String key : requireNonNullElse(sort, List.<String>of())) {
            try {
                ordered = key.startsWith("-")
                        ? ordered.orderBy(col(key.substring(1)).desc())
                        : ordered.orderBy(key);
            } catch (ColqlException refusal) {
                throw new BadParameterException("sort", refusal);
            }
        }
        return ordered;
    }

    /** Returns this window of the query. */
    public <T> ReadQuery<T> window(ReadQuery<T> ordered) {
        return ordered.offset(requireNonNullElse(offset, 0L)).limit(requireNonNullElse(limit, 20L));
    }
}
