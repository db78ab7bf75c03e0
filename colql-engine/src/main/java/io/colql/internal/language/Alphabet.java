package io.colql.internal.language;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RawCollationKey;
import io.colql.ErrorCode;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Messages;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A language's order of texts, from ICU4J. Thread-safe.
 *
 * @param ignoresCase whether texts that differ only in case tie
 */
public record Alphabet(Locale locale, boolean ignoresCase) {
    /** Returns a language's alphabet, or fails with {@code MISSING_LIBRARY} or {@code INVALID_ARGUMENT}. */
    public static Alphabet of(Locale locale, boolean ignoresCase, @Nullable String table, @Nullable String column) {
        Library.ICU.require(table, column);
        Alphabet alphabet = new Alphabet(Locale.forLanguageTag(locale.toLanguageTag()), ignoresCase);
        try {
            Collators.check(alphabet);
        } catch (IllegalArgumentException | UnsupportedOperationException rejected) {
            // A locale often comes from a request's header.
            String expected = "a locale whose Unicode extensions ICU4J supports";
            throw new BadRequestException(
                    Messages.refusal(ErrorCode.INVALID_ARGUMENT, table, column, expected, locale.toLanguageTag()));
        }
        return alphabet;
    }

    public int compare(String left, String right) {
        return Collators.compare(this, left, right);
    }

    /** Returns bytes that compare, unsigned, as the text does. */
    public byte[] sortKey(String text) {
        return Collators.sortKey(this, text);
    }

    /** Keeps ICU's classes from loading with the record. Threads do not share a collator, which would take a lock. */
    private static final class Collators {
        /** A locale may come from a request, so a thread keeps only so many. */
        private static final int MOST_KEPT = 16;

        private static final ThreadLocal<Map<Alphabet, Collator>> KEPT = ThreadLocal.withInitial(HashMap::new);

        static void check(Alphabet alphabet) {
            of(alphabet);
        }

        static int compare(Alphabet alphabet, String left, String right) {
            return of(alphabet).compare(left, right);
        }

        static byte[] sortKey(Alphabet alphabet, String text) {
            RawCollationKey key = of(alphabet).getRawCollationKey(text, null);
            return Arrays.copyOf(key.bytes, key.size);
        }

        private static Collator of(Alphabet alphabet) {
            Map<Alphabet, Collator> kept = KEPT.get();
            if (kept.size() > MOST_KEPT) {
                kept.clear();
            }
            return kept.computeIfAbsent(alphabet, Collators::create);
        }

        private static Collator create(Alphabet alphabet) {
            Collator collator = Collator.getInstance(alphabet.locale);
            collator.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
            if (alphabet.ignoresCase) {
                collator.setStrength(Math.min(collator.getStrength(), Collator.SECONDARY));
            }
            return collator;
        }
    }
}
