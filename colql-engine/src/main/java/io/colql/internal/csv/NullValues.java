package io.colql.internal.csv;

import java.util.Arrays;
import java.util.List;

/** The cells that stand for null: blank ones, and those that the user lists. */
final class NullValues {
    private final char[][] values;

    /** A bit for each first character, modulo 64, which rules out most cells without a comparison. */
    private final long initials;

    private final boolean includesInteger;

    NullValues(List<String> listed) {
        this.values = listed.stream()
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .map(String::toCharArray)
                .toArray(char[][]::new);
        this.initials = Arrays.stream(values).mapToLong(value -> 1L << value[0]).reduce(0, (a, b) -> a | b);
        this.includesInteger = Arrays.stream(values)
                .anyMatch(value -> PlainIntegers.parse(value, 0, value.length) != PlainIntegers.NONE);
    }

    /** Returns whether a plain integer can be null, as -999 is in some files. */
    boolean includesInteger() {
        return includesInteger;
    }

    boolean match(Cells cells, int cell) {
        int from = cells.start(cell);
        int to = cells.end(cell);
        return from == to || ((initials >>> cells.chars()[from] & 1) != 0 && isListed(cells.chars(), from, to));
    }

    private boolean isListed(char[] chars, int from, int to) {
        for (char[] value : values) {
            if (Arrays.equals(chars, from, to, value, 0, value.length)) {
                return true;
            }
        }
        return false;
    }
}
