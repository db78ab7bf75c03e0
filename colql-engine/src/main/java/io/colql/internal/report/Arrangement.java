package io.colql.internal.report;

import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an operation did with its rows once it had found them, which may be where its time went.
 *
 * @param sortKeys those of the rows and then those of the groups, without an order that an index gave
 */
public record Arrangement(List<Operand> groupKeys, List<SortKey> sortKeys) {
    public static final Arrangement NONE = new Arrangement(List.of(), List.of());

    /** Returns this work with some that came before it. */
    public Arrangement after(List<Operand> earlierGroupKeys, List<SortKey> earlierSortKeys) {
        return earlierGroupKeys.isEmpty() && earlierSortKeys.isEmpty()
                ? this
                : new Arrangement(concat(earlierGroupKeys, groupKeys), concat(earlierSortKeys, sortKeys));
    }

    /** Returns the names of the group keys. */
    public List<String> groupedBy() {
        return groupKeys.stream().map(Operand::name).toList();
    }

    /** Returns the sort keys in words, such as {@code amount desc}. */
    public List<String> sortedBy() {
        return sortKeys.stream()
                .map(key -> key.operand().name() + " " + key.direction())
                .toList();
    }

    private static <E> List<E> concat(List<E> first, List<E> second) {
        return second.isEmpty()
                ? first
                : Stream.concat(first.stream(), second.stream()).toList();
    }
}
