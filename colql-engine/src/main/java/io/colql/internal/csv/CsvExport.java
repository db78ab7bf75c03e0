package io.colql.internal.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Results;
import io.colql.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV that a spreadsheet shows without running any of it. */
public final class CsvExport {
    /** The signs that start a formula, and their full-width forms, which East Asian spreadsheets accept too. */
    private static final String FORMULA_SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    /** Also quotes empty text, spaces at an end, and what a reader might take for the separator. */
    private static final QuoteStrategy QUOTING = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int cell) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int cell, String text) {
            return Cells.isSpace(text.charAt(0))
                    || Cells.isSpace(text.charAt(text.length() - 1))
                    || text.indexOf(';') >= 0
                    || text.indexOf('\t') >= 0
                    || text.indexOf('|') >= 0;
        }
    };

    private CsvExport() {}

    public static long write(Results<?> rows, Writer out) {
        List<String> names = rows.schema().names();
        List<@Nullable String> cells = new ArrayList<>(names.size());
        CsvWriter csv = CsvWriter.builder().quoteStrategy(QUOTING).build(out);
        writeRow(csv, names.stream().map(CsvExport::asText).toList());
        long written = 0;
        for (Row row : rows.asRows()) {
            cells.clear();
            for (String name : names) {
                Object value = row.get(name);
                cells.add(value == null ? null : format(value));
            }
            writeRow(csv, cells);
            written++;
        }
        try {
            csv.flush();
            // A servlet's writer is one of these, which keep their failures to themselves.
            if (out instanceof PrintWriter printer && printer.checkError()) {
                throw new IOException("the writer reported an error");
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
        return written;
    }

    private static void writeRow(CsvWriter csv, List<? extends @Nullable String> cells) {
        try {
            csv.writeRecord(cells.toArray(new String[0]));
        } catch (UncheckedIOException e) {
            throw unwritable(e.getCause());
        }
    }

    private static String format(Object value) {
        if (value instanceof String text) {
            return asText(text);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value.toString();
    }

    /** Puts an apostrophe before text that starts a formula, even after spaces, which some spreadsheets skip. */
    private static String asText(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\t' || c == '\r' || FORMULA_SIGNS.indexOf(c) >= 0) {
                return "'" + text;
            } else if (c > ' ' && !Character.isSpaceChar(c)) {
                break;
            }
        }
        return text;
    }

    private static ColqlException unwritable(@Nullable IOException cause) {
        return new ColqlException(ErrorCode.IO_ERROR, null, null, "cannot write CSV: " + cause, cause);
    }
}
