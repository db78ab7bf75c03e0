package io.colql.internal.type;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A collection as text: bare as people type it, in the brackets of JSON and Python, or in the braces of PostgreSQL. */
public final class ListText {
    private enum Syntax {
        /** A quote within quotes is doubled. */
        BARE("\"", ""),
        /** A backslash starts one of JSON's escapes. */
        BRACKETS("\"'", "[]{}"),
        /** A backslash takes the next character as it is. */
        BRACES("\"", "{}");

        final String quotes;
        final String nesting;

        Syntax(String quotes, String nesting) {
            this.quotes = quotes;
            this.nesting = nesting;
        }
    }

    /** PostgreSQL writes an array's bounds first unless it starts at 1. */
    private static final Pattern BOUNDS = Pattern.compile("(?:\\[-?\\d+:-?\\d+])++=(?=\\{)");

    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\x00-\\x1F]");
    private static final int HEX_DIGITS = 4;

    private final String text;
    private final Syntax syntax;
    private final String separators;
    private final int end;
    private int at;

    private ListText(String text, String bareSeparators) {
        Matcher bounds = BOUNDS.matcher(text);
        int start = bounds.lookingAt() ? bounds.end() : 0;
        if (text.startsWith("{", start) && text.endsWith("}")) {
            this.syntax = Syntax.BRACES;
        } else {
            this.syntax = text.startsWith("[") && text.endsWith("]") ? Syntax.BRACKETS : Syntax.BARE;
        }
        this.text = text;
        this.separators = syntax == Syntax.BARE ? bareSeparators : ",";
        this.at = syntax == Syntax.BARE ? 0 : start + 1;
        this.end = syntax == Syntax.BARE ? text.length() : text.length() - 1;
    }

    /** Returns the elements between commas, or refuses the text. */
    public static List<String> split(String text) {
        return split(text, ",");
    }

    /** Returns the elements, or refuses the text. A bare list may have any one of some separators. */
    public static List<String> split(String text, String bareSeparators) {
        return new ListText(text.strip(), bareSeparators).elements();
    }

    /** Returns a collection as a JSON array. */
    public static String format(Collection<?> values) {
        return values.stream()
                .map(value -> value instanceof Number ? value.toString() : quote(value))
                .collect(Collectors.joining(",", "[", "]"));
    }

    private static String quote(Object value) {
        String text = value instanceof Enum<?> constant ? constant.name() : value.toString();
        return '"' + escape(text, NEEDS_ESCAPE) + '"';
    }

    /** Writes each character that a pattern finds as JSON escapes it. */
    public static String escape(String text, Pattern characters) {
        return characters.matcher(text).replaceAll(found -> {
            char c = found.group().charAt(0);
            return Matcher.quoteReplacement(
                    c == '"' || c == '\\' ? "\\" + c : "\\u" + HexFormat.of().toHexDigits(c));
        });
    }

    private List<String> elements() {
        List<String> elements = new ArrayList<>();
        char separator = 0;
        // Forms and people often end a list with its separator.
        for (skipSpaces(); at < end; skipSpaces()) {
            elements.add(syntax.quotes.indexOf(text.charAt(at)) >= 0 ? quoted() : unquoted());
            if (at < end) {
                if (separator != 0 && separator != text.charAt(at)) {
                    throw refusal("one kind of separator in a list, and quotes around an element that holds another");
                }
                separator = text.charAt(at++);
            }
        }
        return elements;
    }

    private String unquoted() {
        int start = at;
        for (; at < end && !isSeparator(text.charAt(at)); at++) {
            char c = text.charAt(at);
            if (syntax.nesting.indexOf(c) >= 0) {
                throw refusal("a list of plain values, with no list or object among them");
            } else if (syntax != Syntax.BARE && (c == '"' || c == '\\')) {
                throw refusal("quotes around an element that holds a quote or a backslash");
            }
        }
        int last = at;
        while (last > start && isSpace(text.charAt(last - 1))) {
            last--;
        }
        String element = text.substring(start, last);
        if (element.isEmpty()) {
            throw refusal("an element between separators, in quotes if it is empty");
        } else if (syntax != Syntax.BARE && isNull(element)) {
            throw Messages.refusal(ErrorCode.NULL_VALUE, null, null, "no null element", text);
        }
        return element;
    }

    private boolean isNull(String element) {
        return element.toLowerCase(Locale.ROOT).equals("null") || (syntax == Syntax.BRACKETS && element.equals("None"));
    }

    private String quoted() {
        char quote = next();
        StringBuilder element = new StringBuilder();
        for (char c = next(); c != quote || isDoubled(quote); c = next()) {
            if (c == quote) {
                element.append(next());
            } else if (c == '\\' && syntax != Syntax.BARE) {
                element.append(syntax == Syntax.BRACES ? next() : escaped());
            } else {
                element.append(c);
            }
        }
        skipSpaces(/* separatorsToo= */ false);
        if (at < end && !isSeparator(text.charAt(at))) {
            throw refusal("a separator after a quoted element");
        }
        return element.toString();
    }

    private boolean isDoubled(char quote) {
        return syntax == Syntax.BARE && at < end && text.charAt(at) == quote;
    }

    private char escaped() {
        char c = next();
        int plain = "\"'\\/bfnrt".indexOf(c);
        if (plain >= 0) {
            return "\"'\\/\b\f\n\r\t".charAt(plain);
        }
        int from = at;
        at = Math.min(end, at + HEX_DIGITS);
        if (c != 'u'
                || at - from < HEX_DIGITS
                || !text.substring(from, at).chars().allMatch(HexFormat::isHexDigit)) {
            throw refusal("a backslash to start one of JSON's escapes");
        }
        return (char) HexFormat.fromHexDigits(text, from, at);
    }

    private char next() {
        if (at == end) {
            throw refusal("a quoted element to be closed");
        }
        return text.charAt(at++);
    }

    private void skipSpaces() {
        skipSpaces(/* separatorsToo= */ true);
    }

    /** A line break is a space after a comma, and can be the separator after an element. */
    private void skipSpaces(boolean separatorsToo) {
        while (at < end && isSpace(text.charAt(at)) && (separatorsToo || !isSeparator(text.charAt(at)))) {
            at++;
        }
    }

    private boolean isSeparator(char c) {
        return separators.indexOf(c) >= 0;
    }

    /** PostgreSQL quotes an element only for the spaces of ASCII, so there any other belongs to the element. */
    private boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r') || (syntax != Syntax.BRACES && Character.isSpaceChar(c));
    }

    private ColqlException refusal(String expected) {
        return Messages.refusal(ErrorCode.TYPE_MISMATCH, null, null, expected, text);
    }
}
