package io.colql.internal.type;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a type's name: {@code word(arguments)?}.
 *
 * @param arguments the text between the parentheses, if there are any
 */
public record TypeName(String word, @Nullable String arguments, boolean nullable) {
    private static final String KNOWN = "int8, int16, int32, int64, uint8, uint16, uint32, float32, float64, "
            + "decimal(scale), boolean, dictionary(a,b,...), string, date, datetime, datetime(6), timestamp, "
            + "timestamp(6), offset_datetime, offset_datetime(6), time, duration, uuid, set(type) or list(type), "
            + "with ? after it to allow nulls";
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

    /** Reads the arguments as the name of a collection's elements, which cannot be collections. */
    public String elementName() {
        String name = Objects.requireNonNull(arguments);
        if (Set.of("set()", "list()").contains(parse(name).form())) {
            throw unknown();
        }
        return name;
    }

    /** Reads the arguments as a closed set's values. */
    public List<String> values() {
        return CommaList.split(Objects.requireNonNull(arguments)).orElseThrow(this::unknown);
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
