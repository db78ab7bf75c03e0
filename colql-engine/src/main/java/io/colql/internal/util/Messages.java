package io.colql.internal.util;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Words the errors that many places report, and keeps what they quote short and on one line. */
public final class Messages {
    private static final int QUOTED_LENGTH = 80;
    private static final int LISTED_NAMES = 12;

    private Messages() {}

    /** Returns the error for a value that is not what a column expects. */
    public static ColqlException refusal(
            ErrorCode code, @Nullable String table, @Nullable String column, String expected, @Nullable Object value) {
        return new ColqlException(code, table, column, "expected " + expected + ", got " + describe(value), null);
    }

    public static ColqlException unknownColumn(
            @Nullable String table, @Nullable String name, Collection<String> known) {
        String typed = shorten(String.valueOf(name));
        List<String> near = nearest(typed, known);
        String hint = near.isEmpty() ? "the columns are " + list(known) : "did you mean " + list(near) + "?";
        return new ColqlException(ErrorCode.INVALID_COLUMN, table, typed, "no such column; " + hint, null);
    }

    /** Returns why a row was refused, going by the code alone, for where the error's own words could show a value. */
    public static String reasonFor(ErrorCode code) {
        return switch (code) {
            case TYPE_MISMATCH -> "a value is not of the column's type";
            case OUT_OF_RANGE -> "a value is outside the column's range";
            case UNKNOWN_VALUE -> "a value is not among the column's values";
            case NULL_VALUE -> "a value is null or missing, and the column is not nullable";
            case DUPLICATE_KEY -> "another row has the same value in a unique index";
            case LIMIT_EXCEEDED -> "a value, a row or the table is too large";
            default -> "refused; the cause has the details";
        };
    }

    /** Returns a value as an error should quote it: text in quotes, anything else with its class. */
    public static String describe(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        String text = shorten(value.toString());
        return value instanceof String
                ? '"' + text + '"'
                : text + " (" + value.getClass().getSimpleName() + ")";
    }

    /** Returns the first few names, separated by commas. */
    public static String list(Collection<String> names) {
        String listed =
                names.stream().limit(LISTED_NAMES).map(Messages::shorten).collect(Collectors.joining(", "));
        return names.size() > LISTED_NAMES ? listed + " and " + (names.size() - LISTED_NAMES) + " more" : listed;
    }

    private static String shorten(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(QUOTED_LENGTH).forEach(point -> {
            if (Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE) {
                shown.append(String.format(Locale.ROOT, "\\u%04x", point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return text.codePointCount(0, text.length()) > QUOTED_LENGTH ? shown + "..." : shown.toString();
    }

    private static List<String> nearest(String typed, Collection<String> known) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        ToIntFunction<String> distance =
                name -> editDistance(wanted, shorten(name).toLowerCase(Locale.ROOT));
        return known.stream()
                .filter(name -> distance.applyAsInt(name) <= Math.max(2, wanted.length() / 3))
                .sorted(Comparator.comparingInt(distance))
                .limit(3)
                .toList();
    }

    private static int editDistance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length()];
    }
}
