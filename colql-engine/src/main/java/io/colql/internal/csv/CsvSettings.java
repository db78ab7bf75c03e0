package io.colql.internal.csv;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user said about a file. Whatever is null is worked out from the file. */
public record CsvSettings(
        List<String> nullValues,
        @Nullable Character separator,
        @Nullable Charset charset,
        @Nullable Integer headerLine,
        @Nullable Character decimalSeparator,
        @Nullable Boolean dayFirst,
        boolean quotes,
        @Nullable Boolean skipAsides) {

    public static final CsvSettings DEFAULTS = new CsvSettings(List.of(), null, null, null, null, null, true, null);

    public CsvSettings withNullValues(List<String> value) {
        return new CsvSettings(value, separator, charset, headerLine, decimalSeparator, dayFirst, quotes, skipAsides);
    }

    public CsvSettings withSeparator(char value) {
        return new CsvSettings(nullValues, value, charset, headerLine, decimalSeparator, dayFirst, quotes, skipAsides);
    }

    public CsvSettings withCharset(Charset value) {
        return new CsvSettings(
                nullValues, separator, value, headerLine, decimalSeparator, dayFirst, quotes, skipAsides);
    }

    public CsvSettings withHeaderLine(int value) {
        return new CsvSettings(nullValues, separator, charset, value, decimalSeparator, dayFirst, quotes, skipAsides);
    }

    public CsvSettings withDecimalSeparator(char value) {
        return new CsvSettings(nullValues, separator, charset, headerLine, value, dayFirst, quotes, skipAsides);
    }

    public CsvSettings withDayFirst(boolean value) {
        return new CsvSettings(nullValues, separator, charset, headerLine, decimalSeparator, value, quotes, skipAsides);
    }

    public CsvSettings withoutQuotes() {
        return new CsvSettings(
                nullValues, separator, charset, headerLine, decimalSeparator, dayFirst, false, skipAsides);
    }

    public CsvSettings withSkipAsides(boolean value) {
        return new CsvSettings(nullValues, separator, charset, headerLine, decimalSeparator, dayFirst, quotes, value);
    }
}
