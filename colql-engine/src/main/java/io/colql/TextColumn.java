package io.colql;

import io.colql.internal.compute.TextEdit;
import io.colql.internal.compute.TextLength;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import org.jspecify.annotations.Nullable;

/**
 * A {@code String} column. Only {@link #like} has wildcards. Case is ignored code point by code point,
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

    @Override
    public TextColumn<T> orElse(String fallback) {
        return new TextColumn<>(withFallback(fallback));
    }

    /** Returns this value, or another column's where this one is null, as SQL's {@code COALESCE} does. */
    public <U extends T> TextColumn<U> orElse(TextColumn<? super U> fallback, Void @Nullable ... none) {
        return new TextColumn<>(withFallback(fallback));
    }

    /** Returns the text in lower case, whatever the default locale. */
    public TextColumn<T> lower() {
        return new TextColumn<>(call(new TextEdit.Case(false)));
    }

    /** Returns the text in upper case, whatever the default locale. */
    public TextColumn<T> upper() {
        return new TextColumn<>(call(new TextEdit.Case(true)));
    }

    /**
     * Returns the code points from {@code from}, inclusive and counted from 0, to {@code to}, exclusive. A shorter text
     * gives those that it has.
     */
    public TextColumn<T> substring(int from, int to) {
        return new TextColumn<>(call(new TextEdit.Substring(from, to)));
    }

    /** Appends strings and columns of text or enums. It is null if any of them is. */
    public TextColumn<T> concat(Object... parts) {
        return new TextColumn<>(call(new TextEdit.Concat(), parts));
    }

    /** Counts the text's code points. */
    public NumberColumn<T, Integer, Long> length() {
        return new NumberColumn<>(call(new TextLength()));
    }

    /**
     * Matches a pattern as SQL's {@code LIKE} does: {@code %} is any text, {@code _} is one code point, and a backslash
     * makes the next character literal.
     */
    public Condition<T> like(String pattern) {
        return test(Operator.LIKE, pattern);
    }
}
