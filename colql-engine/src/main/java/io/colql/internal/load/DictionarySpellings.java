package io.colql.internal.load;

import io.colql.ColumnType;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches a source's text to a closed set, so that {@code in transit} finds {@code IN_TRANSIT}. Other punctuation
 * counts, unlike in a column's name: {@code A-} is not {@code A+}, nor {@code A}.
 */
final class DictionarySpellings {
    private final Set<String> values;
    private final Map<String, String> byKey = new HashMap<>();
    private final @Nullable String unknown;

    /** Takes the value that stands for all others, if there is one. */
    DictionarySpellings(ColumnType type, @Nullable String unknown) {
        this.unknown = unknown;
        this.values = new HashSet<>(type.values());
        Set<String> shared = new HashSet<>();
        for (String value : type.values()) {
            if (byKey.put(key(value), value) != null) {
                shared.add(key(value));
            }
        }
        byKey.keySet().removeAll(shared);
    }

    /** Returns the one value that the text spells, or else the unknown one, or the text for the column to refuse. */
    String resolve(String text) {
        return values.contains(text) ? text : byKey.getOrDefault(key(text), unknown == null ? text : unknown);
    }

    private static String key(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC)
                .strip()
                .toUpperCase(Locale.ROOT)
                .replace(' ', '_')
                .replace('-', '_');
    }
}
