package io.colql.sample.search;

import static io.colql.Columns.col;
import static java.util.Objects.requireNonNullElse;

import io.colql.ColqlException;
import io.colql.ReadQuery;
import io.colql.Sort;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.PositiveOrZero;
import java.util.List;
import java.util.function.BiFunction;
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
        return window(
                order(query, (name, down) -> down ? col(name).desc() : col(name).asc()));
    }

    /** Returns the query in this order. The function gets each name, and whether it is to descend. */
    public <T> ReadQuery<T> order(ReadQuery<T> query, BiFunction<String, Boolean, Sort<? super T>> sorts) {
        ReadQuery<T> ordered = query;
        for (String key : requireNonNullElse(sort, List.<String>of())) {
            try {
                boolean down = key.startsWith("-");
                ordered = ordered.orderBy(sorts.apply(key.substring(down ? 1 : 0), down));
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
