package io.colql.internal.type;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Values between commas. One goes in double quotes, with its own doubled, if it is empty, has spaces at an end, or holds
 * a comma or a quote.
 */
final class CommaList {
    private CommaList() {}

    /** Returns the values, or empty if one is not quoted as it must be. */
    static Optional<List<String>> split(String text) {
        List<String> values = new ArrayList<>();
        boolean quoted = false;
        for (int start = 0, at = 0; at <= text.length(); at++) {
            if (at == text.length() || (!quoted && text.charAt(at) == ',')) {
                String value = unquote(text.substring(start, at).strip());
                if (value == null) {
                    return Optional.empty();
                }
                values.add(value);
                start = at + 1;
            } else {
                quoted ^= text.charAt(at) == '"';
            }
        }
        return Optional.of(values);
    }

    static String join(List<String> values) {
        return values.stream()
                .map(value -> needsQuotes(value) ? quote(value) : value)
                .collect(Collectors.joining(","));
    }

    private static @Nullable String unquote(String written) {
        if (!needsQuotes(written)) {
            return written;
        }
        String value = written.length() < 2
                ? ""
                : written.substring(1, written.length() - 1).replace("\"\"", "\"");
        return quote(value).equals(written) ? value : null;
    }

    private static boolean needsQuotes(String value) {
        return value.isEmpty() || value.contains(",") || value.contains("\"") || !value.equals(value.strip());
    }

    private static String quote(String value) {
        return '"' + value.replace("\"", "\"\"") + '"';
    }
}
