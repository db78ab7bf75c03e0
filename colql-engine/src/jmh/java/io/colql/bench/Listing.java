package io.colql.bench;

import io.colql.PrimaryKey;
import io.colql.SearchIndex;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An item for sale, with about 19 words out of 60,000. A word's share falls with its place, as in real text. */
record Listing(
        @PrimaryKey int id,
        @SearchIndex String title,
        @SearchIndex String description,
        int price,
        int category) {
    static final int CATEGORIES = 40;

    private static final String CONSONANTS = "bcdfghklmnprstvw";
    private static final String VOWELS = "aeiou";
    private static final String[] WORDS =
            IntStream.range(0, 60_000).mapToObj(Listing::spell).toArray(String[]::new);

    static Listing of(int id) {
        return new Listing(
                id,
                text(id, 0, 3 + id % 3),
                text(id, 5, 10 + id % 11),
                Generated.below(100_000, 1, id),
                Generated.below(CATEGORIES, 2, id));
    }

    private static String spell(int word) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0, length = 3 + Generated.below(8, 3, word); i < length; i++) {
            String choice = i % 3 == 1 ? VOWELS : CONSONANTS;
            letters.append(choice.charAt(Generated.below(choice.length(), 4, word * 16L + i)));
        }
        return letters.toString();
    }

    private static String text(int id, int first, int count) {
        String text = IntStream.range(first, first + count)
                .mapToObj(place -> word(id, place))
                .collect(Collectors.joining(" "));
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** Returns the first three letters of a word. */
    static String beginning(long call) {
        return WORDS[Generated.below(WORDS.length, 9, call)].substring(0, 3);
    }

    /** Returns one of an item's words. Its title has the places from 0, and its description those from 5. */
    static String word(int id, int place) {
        return WORDS[(int) Math.pow(WORDS.length, Generated.fraction(5, id * 32L + place)) - 1];
    }
}
