package io.colql.internal.csv;

import io.colql.internal.load.Shapes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.util.Currency;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as a file spells it, such as {@code -12}, {@code 1.234,5}, {@code ($7.50)} or {@code 1.5E+03}.
 *
 * @param zeroPadded whether it starts with a zero that a number would lose, as 007 does
 */
record Numeral(BigDecimal value, boolean zeroPadded, Form form) {
    /**
     * What the numerals of one shape share.
     *
     * @param marked whether it has a point or a comma, and so depends on the decimal separator
     * @param fractional whether it has a fraction or an exponent
     * @param codeLike whether codes are written like this as often as numbers are
     * @param currency its sign or code, or else empty
     */
    record Form(
            int start,
            int end,
            boolean grouped,
            boolean negative,
            boolean marked,
            boolean fractional,
            boolean codeLike,
            String currency) {}

    /** Any double can be written out in full in fewer. */
    private static final int MAX_CHARS = 1100;

    /** P stands for the decimal separator, and G for the other mark. The point in Rs.100 starts no fraction. */
    private static final String DIGITS =
            "(?=(?<!\\pL)P0|0)(?:0{1,3}(?<group>[G \u00A0\u202F'\u2019])(?:00G)*000(?:\\k<group>000)*|0*)"
                    + "(?<fraction>P0*)?(?<exponent>[eE][-+]?0{1,3})?";

    private static final Pattern CURRENCY =
            Pattern.compile("\\h*([A-Z]{0,2}\\p{Sc}|[A-Z]{3}|kr\\.?|Fr\\.|Rs\\.?|zł|Kč|Ft|lei|руб\\.?|[円元원])\\h*");
    private static final Pattern SIGN = Pattern.compile("[-+\u2212]?0|\\(0\\)|0-");
    private static final Shapes<Form> WITH_POINT = shapes("\\.", ",");
    private static final Shapes<Form> WITH_COMMA = shapes(",", "\\.");

    /** Returns the number that the text is when {@code point} starts the fraction, if it is one. */
    static @Nullable Numeral parse(String text, char point) {
        if (!text.isEmpty() && text.charAt(text.length() - 1) >= '０' && text.charAt(text.length() - 1) <= '９') {
            return parse(Normalizer.normalize(text, Normalizer.Form.NFKC), point);
        }
        Form form = text.length() > MAX_CHARS ? null : (point == '.' ? WITH_POINT : WITH_COMMA).formOf(text);
        if (form == null) {
            return null;
        }
        char[] plain = new char[form.end - form.start];
        int length = 0;
        for (int i = form.start; i < form.end; i++) {
            char c = text.charAt(i);
            if (c == point || (c >= '0' && c <= 'e') || c == '-') {
                plain[length++] = c == point ? '.' : c;
            }
        }
        boolean zeroPadded = length > 1 && plain[0] == '0' && Character.isDigit(plain[1]);
        if (form.grouped && plain[0] == '0') {
            return null;
        }
        BigDecimal value = new BigDecimal(plain, 0, length);
        return new Numeral(form.negative ? value.negate() : value, zeroPadded, form);
    }

    private static Shapes<Form> shapes(String point, String group) {
        Pattern digits = Pattern.compile(DIGITS.replace("P", point).replace("G", group));
        return new Shapes<>(shape -> analyse(shape, digits.matcher(shape)));
    }

    private static @Nullable Form analyse(String shape, Matcher digits) {
        if (!digits.find()) {
            return null;
        }
        String sign = shape.substring(0, digits.start()) + '0' + shape.substring(digits.end());
        Matcher money = CURRENCY.matcher(sign);
        String currency = money.find() && isCurrency(money.group(1)) ? money.group(1) : "";
        sign = currency.isEmpty() ? sign : money.replaceFirst("");
        if (!SIGN.matcher(sign).matches()) {
            return null;
        }
        String body = digits.group();
        String fraction = digits.group("fraction");
        boolean negative = !sign.equals("0") && !sign.equals("+0");
        boolean fractional = (fraction != null && fraction.length() > 1) || digits.group("exponent") != null;
        // A footnote, an ordinal, a part number, a telephone number, an IP address or a list.
        boolean codeLike = negative
                ? !fractional && !sign.endsWith("0")
                : shape.matches("\\+[^.,]*|.*[.,]|0+[.,]?[eE]0+|0+( 000)+|0+(\\.000){3}|0+(,00)+,000");
        boolean marked = body.contains(".") || body.contains(",");
        boolean grouped = digits.group("group") != null;
        return new Form(digits.start(), digits.end(), grouped, negative, marked, fractional, codeLike, currency);
    }

    private static boolean isCurrency(String name) {
        return !name.matches("[A-Z]{3}")
                || Currency.getAvailableCurrencies().stream()
                        .anyMatch(known -> known.getCurrencyCode().equals(name));
    }

    /** Returns whether its nearest double gives the same digits back. */
    boolean fitsDouble() {
        if (value.precision() <= 15 && Math.abs(value.scale()) < 290) {
            return true;
        }
        double nearest = value.doubleValue();
        MathContext digits = new MathContext(value.stripTrailingZeros().precision());
        return Double.isFinite(nearest)
                && (new BigDecimal(nearest, digits).compareTo(value) == 0
                        || BigDecimal.valueOf(nearest).compareTo(value) == 0);
    }
}
