package io.colql.internal.csv;

import java.util.List;

/** Recognises the cells that are neither numbers nor times: booleans and UUIDs. */
final class Words {
    /** What {@link #booleanWord} gives for any other cell. */
    static final int NOT_BOOLEAN = -1;

    /** Pairs of false and true. The first four mean nothing else; they are how spreadsheets save booleans. */
    private static final List<String> BOOLEANS = List.of(
            "false",
            "true",
            "falsch",
            "wahr",
            "faux",
            "vrai",
            "falso",
            "verdadero",
            "no",
            "yes",
            "n",
            "y",
            "f",
            "t",
            "off",
            "on",
            "0",
            "1");

    private static final int UNMISTAKABLE = 0xFF;
    private static final int UUID_LENGTH = 36;

    private Words() {}

    /** Returns the number of a spelling of a boolean, in any case: odd for true and even for false. */
    static int booleanWord(char[] chars, int from, int to) {
        for (int word = 0; word < BOOLEANS.size(); word++) {
            if (equalsIgnoreCase(chars, from, to, BOOLEANS.get(word))) {
                return word;
            }
        }
        return NOT_BOOLEAN;
    }

    /**
     * Returns whether a column with these words, one bit each, is boolean. Most words prove it only beside their
     * opposite, since NO alone may be Norway and F a sex.
     */
    static boolean proveBoolean(int words) {
        int lowest = Integer.numberOfTrailingZeros(words);
        return (words & ~UNMISTAKABLE) == 0 || (lowest % 2 == 0 && words == 0b11 << lowest);
    }

    static boolean isUuid(char[] chars, int from, int to) {
        if (to - from != UUID_LENGTH) {
            return false;
        }
        for (int i = 0; i < UUID_LENGTH; i++) {
            char c = chars[from + i];
            boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
            if (dash ? c != '-' : (c > 'f' || Character.digit(c, 16) < 0)) {
                return false;
            }
        }
        return true;
    }

    static boolean equalsIgnoreCase(char[] chars, int from, int to, String lowerCase) {
        if (to - from != lowerCase.length()) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if (Character.toLowerCase(chars[i]) != lowerCase.charAt(i - from)) {
                return false;
            }
        }
        return true;
    }
}
