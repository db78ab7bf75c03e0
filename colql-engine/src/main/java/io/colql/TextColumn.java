package io.colql;

import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;

/**
 * A {@code String} column. The text to match is literal, with no wildcards. Case is ignored code point by code point,
 * whatever the default locale.
 *
 * @param <T> the record
 */
public final class TextColumn<T> extends Column<T, String> {
    TextColumn(Term term) {
        super(term);
    }

    @Override
    public TextColumn<T> as(String name) {
        return new TextColumn<>(NamedTerm.of(name, term));
    }

    /** Matches cells that start with the text. */
    public Condition<T> startsWith(String text) {
        return test(Operator.STARTS_WITH, text);
    }

    /** Matches cells that end with the text. */
    public Condition<T> endsWith(String text) {
        return test(Operator.ENDS_WITH, text);
    }

    /** Matches cells that contain the text. */
    public Condition<T> contains(String text) {
        return test(Operator.CONTAINS, text);
    }

    /** Matches cells equal to the text, ignoring case. */
    public Condition<T> eqIgnoreCase(String text) {
        return test(Operator.EQ_IGNORE_CASE, text);
    }

    /** Matches cells that start with the text, ignoring case. */
    public Condition<T> startsWithIgnoreCase(String text) {
        return test(Operator.STARTS_WITH_IGNORE_CASE, text);
    }

    /** Matches cells that end with the text, ignoring case. */
    public Condition<T> endsWithIgnoreCase(String text) {
        return test(Operator.ENDS_WITH_IGNORE_CASE, text);
    }

    /** Matches cells that contain the text, ignoring case. */
    public Condition<T> containsIgnoreCase(String text) {
        return test(Operator.CONTAINS_IGNORE_CASE, text);
    }
}
