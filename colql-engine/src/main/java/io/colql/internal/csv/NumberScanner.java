package io.colql.internal.csv;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Reads a number such as {@code -12}, {@code 1.234,5}, {@code (7.50)} or {@code 1.5E+03}, and holds its parts until the next scan. It
 * allocates only for numbers of more than 18 digits.
 */
final class NumberScanner {
    private static final int LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int MAX_EXPONENT_DIGITS = 3;

    /** Any double can be written out in full in fewer. */
    private static final int MAX_CHARS = 1100;

    private static final double[] EXACT_POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private final char[] digits = new char[MAX_CHARS];
    private int precision;
    private long unscaled;
    private int scale;
    private boolean negative;
    private boolean fractional;
    private boolean marked;
    private boolean zeroPadded;
    private boolean codeLike;

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Returns whether the text is a number when {@code point} starts the fraction. */
    boolean scan(char[] chars, int from, int to, char point) {
        if (from == to || to - from > MAX_CHARS) {
            return false;
        }
        boolean bracketed = chars[from] == '(' && chars[to - 1] == ')';
        if (!bracketed && chars[to - 1] != '-') {
            return scanSigned(chars, from, to, point);
        }
        // A negative number as accountants and their software write it; without a fraction it may be a footnote.
        int first = bracketed ? from + 1 : from;
        boolean found = isDigit(chars[first]) && scanSigned(chars, first, to - 1, point);
        negative = true;
        codeLike = !fractional;
        return found;
    }

    private boolean scanSigned(char[] chars, int from, int to, char point) {
        precision = 0;
        unscaled = 0;
        scale = 0;
        fractional = false;
        marked = false;
        negative = chars[from] == '-' || chars[from] == '\u2212';
        codeLike = chars[from] == '+';
        int first = negative || codeLike ? from + 1 : from;
        int at = appendDigits(chars, first, to);
        int leading = at - first;
        zeroPadded = leading > 1 && chars[first] == '0';
        if (at < to && leading >= 1 && leading <= 3 && chars[first] != '0' && isGrouping(chars[at], point)) {
            at = appendGroups(chars, at, to);
        }
        if (at < to && chars[at] == point) {
            int end = appendDigits(chars, at + 1, to);
            scale = end - at - 1;
            fractional = scale > 0;
            marked = true;
            codeLike = !fractional; // As in the ordinal "1."
            at = end;
        }
        if (leading == 0 && !fractional) {
            return false;
        }
        boolean found = at == to || ((chars[at] == 'e' || chars[at] == 'E') && scanExponent(chars, at + 1, to));
        codeLike &= !negative;
        return found;
    }

    private static boolean isGrouping(char c, char point) {
        return switch (c) {
            case '.', ',' -> c != point;
            case ' ', '\u00A0', '\u202F', '\'', '\u2019' -> true;
            default -> false;
        };
    }

    /** Stops at a group that is not three digits, which fails the scan. */
    private int appendGroups(char[] chars, int from, int to) {
        char mark = chars[from];
        int at = from;
        while (at < to && chars[at] == mark && appendDigits(chars, at + 1, to) == at + 4) {
            at += 4;
        }
        marked = mark == '.' || mark == ',';
        codeLike |= mark == ' ' || (mark == '.' && at - from == 12); // A telephone number, or an IP address.
        return at;
    }

    private int appendDigits(char[] chars, int from, int to) {
        int at = from;
        for (; at < to && isDigit(chars[at]); at++) {
            if (precision > 0 || chars[at] != '0') {
                digits[precision++] = chars[at];
                unscaled = 10 * unscaled + (chars[at] - '0');
            }
        }
        return at;
    }

    private boolean scanExponent(char[] chars, int from, int to) {
        boolean signed = from < to && (chars[from] == '-' || chars[from] == '+');
        int first = signed ? from + 1 : from;
        if (first == to || to - first > MAX_EXPONENT_DIGITS) {
            return false;
        }
        int exponent = 0;
        for (int i = first; i < to; i++) {
            if (!isDigit(chars[i])) {
                return false;
            }
            exponent = 10 * exponent + (chars[i] - '0');
        }
        scale += chars[from] == '-' ? exponent : -exponent;
        codeLike |= !signed && !fractional; // As in the part number 12E3.
        fractional = true;
        return true;
    }

    /** Returns whether it has a point or a comma, and so depends on the decimal separator. */
    boolean isMarked() {
        return marked;
    }

    /** Returns whether it was written with a fraction or an exponent. */
    boolean isFractional() {
        return fractional;
    }

    /** Returns whether it starts with a zero that a number would lose, as 007 does. */
    boolean isZeroPadded() {
        return zeroPadded;
    }

    /** Returns whether codes are written like this as often as numbers are. */
    boolean isCodeLike() {
        return codeLike;
    }

    boolean isNegative() {
        return negative;
    }

    /** Returns how many digits follow the point when it is written without an exponent. */
    int fractionDigits() {
        return Math.max(scale, 0);
    }

    /** Returns how many digits precede the point when it is written without an exponent. */
    int integerDigits() {
        return precision == 0 ? 0 : Math.max(precision - scale, 0);
    }

    BigDecimal toDecimal() {
        if (precision <= LONG_DIGITS) {
            return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
        }
        BigDecimal magnitude = new BigDecimal(digits, 0, precision).scaleByPowerOfTen(-scale);
        return negative ? magnitude.negate() : magnitude;
    }

    /** Returns the nearest double. */
    double toDouble() {
        double magnitude;
        if (isSmall()) {
            // Both operands are exact, so the one rounding is the right one.
            magnitude = scale >= 0 ? unscaled / EXACT_POWERS[scale] : unscaled * EXACT_POWERS[-scale];
        } else {
            magnitude = precision == 0 ? 0 : Double.parseDouble(new String(digits, 0, precision) + "e" + -scale);
        }
        return negative ? -magnitude : magnitude;
    }

    /** Returns whether its nearest double gives the same digits back. */
    boolean fitsDouble() {
        if (isSmall() || precision == 0) {
            return true;
        }
        double nearest = toDouble();
        if (!Double.isFinite(nearest)) {
            return false;
        }
        BigDecimal written = toDecimal().stripTrailingZeros();
        return new BigDecimal(nearest)
                                .round(new MathContext(written.precision()))
                                .compareTo(written)
                        == 0
                || BigDecimal.valueOf(nearest).compareTo(written) == 0;
    }

    private boolean isSmall() {
        return precision <= DOUBLE_DIGITS && Math.abs(scale) < EXACT_POWERS.length;
    }
}
