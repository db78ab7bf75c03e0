package io.colql;

import io.colql.internal.search.SearchTerm;
import org.jspecify.annotations.Nullable;

/**
 * A search for typed words in some columns, from {@link Columns#search}.
 *
 * <p>A row matches if each typed word begins some word of one of the columns, in any order. Case, accents and the kinds
 * of space and apostrophe make no difference, and the text has no syntax. A {@link SearchIndex} on each of the columns
 * makes it fast, and changes neither the matches nor their ranks.
 *
 * @param <T> the rows
 */
public final class Search<T> {
    private final SearchTerm term;

    Search(SearchTerm term) {
        this.term = term;
    }

    /**
     * Returns this search with one edit allowed in a typed word of five letters or more, and two from nine. An edit
     * adds, drops or changes a letter, or swaps two neighbours.
     */
    public Search<T> withTypos() {
        return new Search<>(term.withTypos());
    }

    /** Returns the condition that a row matches. Text without words matches every row, and a null has no words. */
    public <U extends T> Condition<U> matches() {
        return new Column<U, Boolean>(term).eq(true);
    }

    /**
     * Returns the rank of a match: lower is better, and a row that does not match has null. Rows compare by fewer
     * typos, then more whole words, then matches in earlier columns, then shorter text. A rank depends only on the row
     * and the search. Use it only for ordering, since the numbers themselves have no meaning.
     */
    public NumberColumn<T, Long, Long> rank() {
        return new NumberColumn<>(term.rank());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Search<?> that && term.equals(that.term);
    }

    @Override
    public int hashCode() {
        return term.hashCode();
    }

    /** Returns the search without its text. */
    @Override
    public String toString() {
        return term.name();
    }
}
