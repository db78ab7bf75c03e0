package io.colql.internal.type;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a type's name: {@code word(arguments)?}.
 *
 * @param arguments the text between the parentheses, if there are any
 */
public record TypeName(String word, @Nullable String arguments, boolean nullable) {
    private static final String KNOWN = "int8, int16, int32, int64, uint8, uint16, uint32, float32, float64, "
            + "decimal(scale), boolean, dictionary(a,b,...), string, date, datetime, datetime(6), timestamp, "
            + "timestamp(6) or uuid, with ? after it to allow nulls";
    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");

    /** Splits a name, without judging its parts. */
    public static TypeName parse(String name) {
        String text = name.strip();
        boolean nullable = text.endsWith("?");
        text = nullable ? text.substring(0, text.length() - 1).strip() : text;
        int open = text.indexOf('(');
        return open < 0 || !text.endsWith(")")
                ? new TypeName(text, null, nullable)
                : new TypeName(text.substring(0, open).strip(), text.substring(open + 1, text.length() - 1), nullable);
    }

    /** Returns the word in lower case, followed by {@code ()} if there are arguments. */
    public String form() {
        return word.toLowerCase(Locale.ROOT) + (arguments == null ? "" : "()");
    }

    /** Reads the arguments as one number. */
    public int number() {
        String text = Objects.requireNonNull(arguments).strip();
        if (!SMALL_NUMBER.matcher(text).matches()) {
            throw unknown();
        }
        return Integer.parseInt(text);
    }

    /** Reads the arguments as a closed set's values. */
    public List<String> values() {
        String text = Objects.requireNonNull(arguments);
        List<String> values = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            quoted ^= text.charAt(i) == '"';
            if (!quoted && text.charAt(i) == ',') {
                values.add(unquote(text.substring(start, i).strip()));
                start = i + 1;
            }
        }
        values.add(unquote(text.substring(start).strip()));
        return values;
    }

    /** Writes what {@link #values()} reads. */
    static String listOf(List<String> values) {
        return values.stream()
                .map(value -> needsQuotes(value) ? quote(value) : value)
                .collect(Collectors.joining(","));
    }

    private String unquote(String written) {
        if (!needsQuotes(written)) {
            return written;
        }
        String value = written.length() < 2
                ? ""
                : written.substring(1, written.length() - 1).replace("\"\"", "\"");
        if (!quote(value).equals(written)) {
            throw unknown();
        }
        return value;
    }

    private static boolean needsQuotes(String value) {
        return value.isEmpty() || value.contains(",") || value.contains("\"") || !value.equals(value.strip());
    }

    private static String quote(String value) {
        return '"' + value.replace("\"", "\"\"") + '"';
    }

    /** Returns the error for this not being the name of any type. */
    public ColqlException unknown() {
        return Messages.refusal(ErrorCode.INVALID_SCHEMA, null, null, "a type name: " + KNOWN, toString());
    }

    @Override
    public String toString() {
        return word + (arguments == null ? "" : "(" + arguments + ")") + (nullable ? "?" : "");
    }
}
