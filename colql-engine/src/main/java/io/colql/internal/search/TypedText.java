package io.colql.internal.search;

import io.colql.ColqlException;
import io.colql.internal.language.Words;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a user's text asks of a row.
 *
 * @param needs for each typed word its spellings, of which one must fit
 */
record TypedText(List<List<TypedWord>> needs) {
    private static final Pattern SPACES = Pattern.compile("\\s+", Pattern.UNICODE_CHARACTER_CLASS);

    /** Cuts a text into words as each column does. Columns may cut differently, so they are lined up at each space. */
    static TypedText of(String text, List<Words> columns, boolean typos) {
        List<List<TypedWord>> needs = new ArrayList<>();
        for (String piece : SPACES.split(text, -1)) {
            List<List<List<String>>> byColumn =
                    columns.stream().map(words -> cut(piece, words)).toList();
            // A column that leaves a word out, as a stop word, may well have it in its text.
            int count = byColumn.contains(List.of())
                    ? 0
                    : byColumn.stream().mapToInt(List::size).max().orElse(0);
            checkLimit(needs.size() + count, Limits.SEARCH_WORDS, "words");
            for (int i = 0; i < count; i++) {
                List<TypedWord> spellings = new ArrayList<>();
                for (int column = 0; column < columns.size(); column++) {
                    // If "AB-12" is two words in one column and one in another, that one stands for each of the two.
                    List<List<String>> words = byColumn.get(column);
                    for (String variant : words.get(Math.min(i, words.size() - 1))) {
                        spellings.add(new TypedWord(column, variant, typos));
                    }
                }
                needs.add(spellings);
            }
        }
        return new TypedText(needs);
    }

    /** The text comes from a service's client, so the refusal is one that the starter answers with HTTP 400. */
    static void checkLimit(int actual, int limit, String what) {
        try {
            Limits.check(actual, limit, what + " to search for", null);
        } catch (ColqlException refusal) {
            throw new BadRequestException(refusal);
        }
    }

    /** Returns each word with its variants. */
    private static List<List<String>> cut(String piece, Words words) {
        List<List<String>> found = new ArrayList<>();
        words.ofTyped(piece, (chars, from, to, variant) -> {
            if (!variant || found.isEmpty()) {
                found.add(new ArrayList<>());
            }
            found.get(found.size() - 1).add(new String(chars, from, to - from));
        });
        return found;
    }
}
