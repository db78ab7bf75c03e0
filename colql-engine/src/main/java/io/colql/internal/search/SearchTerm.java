package io.colql.internal.search;

import io.colql.internal.expression.Derived;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A search as a caller wrote it.
 *
 * @param inputs the columns, the most important first
 * @param ranked whether its value is a row's rank, and not whether the row matches
 */
public record SearchTerm(String text, List<Term> inputs, boolean typos, boolean ranked) implements Derived {
    public static SearchTerm of(String text, List<Term> columns) {
        TypedText.checkLimit(
                Arguments.present(text, "text to search for").length(), Limits.SEARCH_CHARACTERS, "characters");
        Arguments.check(!columns.isEmpty(), "a search needs at least one column");
        Limits.check(columns.size(), Limits.SEARCH_COLUMNS, "columns in a search", null);
        return (SearchTerm) Derived.checked(new SearchTerm(text, columns, false, false));
    }

    public SearchTerm withTypos() {
        return new SearchTerm(text, inputs, true, ranked);
    }

    public SearchTerm rank() {
        return new SearchTerm(text, inputs, typos, true);
    }

    @Override
    public String name() {
        return nameOf(ranked ? "rank" : "search");
    }

    private String nameOf(String function) {
        return inputs.stream().map(Term::name).collect(Collectors.joining(", ", function + "(", ")"));
    }

    @Override
    public Operand apply(String table, List<Operand> columns) {
        Matches matches = new Matches(table, nameOf("search"), columns, text, typos);
        return ranked ? new Rank(table, name(), matches) : matches;
    }

    /** Leaves out the typed text. */
    @Override
    public String toString() {
        return name();
    }
}
