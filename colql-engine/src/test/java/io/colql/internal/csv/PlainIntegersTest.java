package io.colql.internal.csv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PlainIntegersTest {
    /** Digits, their neighbours, and characters that share their low bits or would carry into the next. */
    private static final String ALPHABET = "0179-/: \u0130\uFFFF\uFFCF";

    @Test
    void bothReadersTakeJustWhatALongPrints() {
        int base = ALPHABET.length();
        char[] chars = new char[PlainIntegers.SHORT];
        for (int combination = 0; combination < base * base * base * base; combination++) {
            for (int i = 0, rest = combination; i < chars.length; i++, rest /= base) {
                chars[i] = ALPHABET.charAt(rest % base);
            }
            for (int length = 0; length <= chars.length; length++) {
                String text = new String(chars, 0, length);
                long expected = text.matches("0|-?[1-9]\\d*") ? Long.parseLong(text) : PlainIntegers.NONE;
                assertEquals(expected, PlainIntegers.parse(chars, 0, length), text);
                assertEquals(expected, PlainIntegers.parseShort(chars, 0, length), text);
            }
        }
    }
}
