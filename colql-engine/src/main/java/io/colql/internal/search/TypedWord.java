package io.colql.internal.search;

import java.util.Arrays;

/**
 * One typed word, as one of the searched columns spells it. It fits a word of a row if it is at most so many edits away
 * from a beginning of that word. An edit adds, drops or changes a letter, or swaps two neighbours.
 *
 * <p>A fit has a <b>cost</b>, and a row's rank is the sum of the lowest cost of each typed word, plus the length of its
 * text. The parts have bits of their own, wide enough for those sums, so ranks compare part by part:
 *
 * <pre>
 * | typos | words that only begin one: 7 bits | column numbers: 10 bits | length: 20 bits |
 * </pre>
 */
final class TypedWord {
    static final long NO_FIT = Long.MAX_VALUE;

    /** Every rank is below this. */
    static final long RANK_LIMIT = 1L << 45;

    private static final int COLUMN_SHIFT = 20;
    private static final int PARTIAL_SHIFT = 30;
    private static final int TYPO_SHIFT = 37;

    private static final int LETTERS_FOR_ONE_EDIT = 5;
    private static final int LETTERS_FOR_TWO_EDITS = 9;

    final int column;
    private final char[] chars;
    private final int edits;

    /** Takes a run of a vocabulary's words that all fit at one cost. */
    interface Fits {
        void add(long cost, int first, int end);
    }

    TypedWord(int column, String word, boolean typos) {
        this.column = column;
        this.chars = word.toCharArray();
        long letters = typos ? word.codePoints().filter(Character::isLetter).count() : 0;
        this.edits = letters >= LETTERS_FOR_TWO_EDITS ? 2 : letters >= LETTERS_FOR_ONE_EDIT ? 1 : 0;
    }

    private long cost(int typos, boolean whole) {
        return typos > edits
                ? NO_FIT
                : (long) typos << TYPO_SHIFT | (whole ? 0 : 1L << PARTIAL_SHIFT) | (long) column << COLUMN_SHIFT;
    }

    /** Finds all words that it fits in a sorted vocabulary. */
    void findIn(Vocabulary words, Fits fits) {
        if (edits > 0) {
            new Speller().findIn(words, fits);
            return;
        }
        int first = words.firstAtLeast(chars);
        int end = words.endOfPrefix(first, chars, 0, chars.length);
        if (first < end && words.compare(first, chars, 0, chars.length) == 0) {
            fits.add(cost(0, true), first, first + 1);
            first++;
        }
        if (first < end) {
            fits.add(cost(0, false), first, end);
        }
    }

    /** Compares it with words, by the usual table of edit distances. It belongs to one thread. */
    final class Speller {
        /** By the length of a beginning of the word and of the typed word, their distance. */
        private final int[][] distances = new int[edits == 0 ? 1 : chars.length + edits + 2][chars.length + 1];

        /** By length, the least distance of the whole typed word from a beginning up to that length. */
        private final int[] least = new int[distances.length];

        /** How many letters of the last word are in the table. */
        private int depth;

        /** Whether those letters are so far from the typed word that no further letter can change the cost. */
        private boolean settled;

        Speller() {
            Arrays.setAll(distances[0], length -> length);
            least[0] = chars.length;
        }

        /** Returns the cost of one word, or {@link #NO_FIT}. */
        long costOf(char[] text, int from, int to) {
            if (edits > 0) {
                return costOf(text, from, to, 0);
            }
            boolean begins = to - from >= chars.length
                    && text[from] == chars[0]
                    && Arrays.equals(chars, 0, chars.length, text, from, from + chars.length);
            return begins ? cost(0, to - from == chars.length) : NO_FIT;
        }

        /** Words in order share their beginnings, and so rows of the table; and a settled beginning stands for many. */
        private void findIn(Vocabulary words, Fits fits) {
            char[] text = words.chars();
            for (int word = 0, previous = 0, end; word < words.size(); word = end) {
                int from = words.start(word);
                int shared = 0;
                while (shared < depth
                        && from + shared < words.end(word)
                        && text[previous + shared] == text[from + shared]) {
                    shared++;
                }
                long cost = costOf(text, from, words.end(word), shared);
                end = settled ? words.endOfPrefix(word + 1, text, from, depth) : word + 1;
                if (cost != NO_FIT) {
                    fits.add(cost, word, end);
                }
                previous = from;
            }
        }

        private long costOf(char[] text, int from, int to, int known) {
            depth = known;
            settled = false;
            while (!settled && from + depth < to) {
                settled = addLetter(text, from + depth) > edits;
            }
            return cost(least[depth], distances[depth][chars.length] == least[depth]);
        }

        /** Fills the table's next row, and returns its lowest distance. */
        private int addLetter(char[] text, int at) {
            int[] above = distances[depth++];
            int[] row = distances[depth];
            row[0] = depth;
            int lowest = depth;
            for (int i = 1; i <= chars.length; i++) {
                int distance =
                        Math.min(above[i - 1] + (chars[i - 1] == text[at] ? 0 : 1), Math.min(above[i], row[i - 1]) + 1);
                if (depth > 1 && i > 1 && chars[i - 1] == text[at - 1] && chars[i - 2] == text[at]) {
                    distance = Math.min(distance, distances[depth - 2][i - 2] + 1);
                }
                row[i] = distance;
                lowest = Math.min(lowest, distance);
            }
            least[depth] = Math.min(least[depth - 1], row[chars.length]);
            return lowest;
        }
    }
}
