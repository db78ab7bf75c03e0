package io.colql.internal.expression;

import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Direction;
import io.colql.internal.util.Arguments;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One key of an order.
 *
 * @param language whose alphabet orders it, or null for the values' own order
 */
public record SortTerm(
        Term term,
        Direction direction,
        boolean ignoresCase,
        @Nullable Locale language) {
    public SortTerm(Term term, Direction direction, boolean ignoresCase) {
        this(term, direction, ignoresCase, null);
    }

    public SortTerm withNullsFirst() {
        return new SortTerm(term, new Direction(direction.descending(), true), ignoresCase, language);
    }

    public SortTerm ignoringCase() {
        Arguments.check(!AggregateTerm.isIn(term), "ignoreCase is for a column of text, and not for an aggregate");
        return new SortTerm(term, direction, true, language);
    }

    public SortTerm collated(Locale locale) {
        Arguments.check(!AggregateTerm.isIn(term), "collate is for a column of text, and not for an aggregate");
        return new SortTerm(term, direction, ignoresCase, Arguments.present(locale, "locale"));
    }

    /** Returns the key for the term's operand. */
    public SortKey on(Operand operand) {
        SortKey key = SortKey.of(operand, direction);
        if (language != null) {
            return key.collated(language, ignoresCase);
        }
        return ignoresCase ? key.ignoringCase() : key;
    }

    @Override
    public String toString() {
        return term.name() + " " + direction + (ignoresCase ? " ignoring case" : "")
                + (language == null ? "" : " collate " + language.toLanguageTag());
    }
}
