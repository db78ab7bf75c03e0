package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.expression.SortTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.sort.Direction;
import io.colql.internal.util.Arguments;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One key of an order, from {@code asc()} or {@code desc()} on a column or, to order groups, on an {@link Aggregate}.
 *
 * @param <T> the rows that it can order
 */
public final class Sort<T> {
    final SortTerm term;

    Sort(SortTerm term) {
        this.term = term;
    }

    static <T> Sort<T> by(Term term, boolean descending) {
        return new Sort<>(new SortTerm(term, new Direction(descending, false), false));
    }

    /** Returns this key with nulls before all values, rather than after them. */
    public <U extends T> Sort<U> nullsFirst() {
        return new Sort<>(term.withNullsFirst());
    }

    /**
     * Returns this key, ignoring case. Texts that differ only in case tie, and a dictionary keeps its declared order.
     */
    public <U extends T> Sort<U> ignoreCase() {
        return new Sort<>(term.ignoringCase());
    }

    /**
     * Returns this key in a language's alphabetical order, as ICU4J has it: in French, "Éclair" comes among the E's. A
     * dictionary or an enum is then ordered by its names too. With {@link #ignoreCase()}, texts that differ only in case
     * tie. It needs {@code com.ibm.icu:icu4j}.
     */
    public <U extends T> Sort<U> collate(Locale locale) {
        return new Sort<>(term.collated(locale));
    }

    static List<SortTerm> terms(List<? extends Sort<?>> sorts) {
        return Arguments.copyOf(sorts, "sort keys").stream()
                .map(sort -> sort.term)
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sort<?> that && term.equals(that.term);
    }

    @Override
    public int hashCode() {
        return term.hashCode();
    }

    @Override
    @JsonValue
    public String toString() {
        return term.toString();
    }
}
