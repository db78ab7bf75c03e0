package io.colql.bench;

import java.math.BigDecimal;
import java.math.MathContext;

/** What a figure counts, and how it is printed. */
enum Unit {
    NANOSECONDS,
    BYTES,
    PERCENT,
    COUNT;

    String format(double value) {
        return switch (this) {
            case NANOSECONDS -> scaled(value, " ns", " us", " ms", " s");
            case BYTES -> scaled(value, " B", " kB", " MB", " GB");
            case PERCENT -> digits(value, 4) + "%";
            case COUNT -> Long.toString(Math.round(value));
        };
    }

    static String rows(int rows) {
        return rows % 1000 == 0 ? scaled(rows, "", "k", "M", "G") : Integer.toString(rows);
    }

    static String digits(double value, int digits) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String scaled(double value, String... suffixes) {
        int step = 0;
        double scaled = value;
        while (scaled >= 1000 && step < suffixes.length - 1) {
            scaled /= 1000;
            step++;
        }
        return digits(scaled, 3) + suffixes[step];
    }
}
