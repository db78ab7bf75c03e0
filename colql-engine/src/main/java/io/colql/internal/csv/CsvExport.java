package io.colql.internal.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.colql.ColqlException;
import io.colql.ColumnType.Kind;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.type.ListText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV that a spreadsheet shows without running any of it. */
public final class CsvExport {
    /** The signs that start a formula, and their full-width forms, which East Asian spreadsheets accept too. */
    private static final String SIGN = "[-=+@\uFF1D\uFF0B\uFF0D\uFF20]";

    /** Where a spreadsheet that expects another separator, and so misses the quotes, would start a formula. */
    private static final Pattern INNER_FORMULA =
            Pattern.compile("[;|\\t\\r\\n](?=[\"\\p{Z}\\p{Cc}&&[^\\t\\r\\n]]*+" + SIGN + ")");

    private static final Pattern FORMULA = Pattern.compile("[\\p{Z}\\p{Cc}&&[^\\t\\r]]*+(?:[\\t\\r]|" + SIGN + ")");

    /** Also quotes empty text, spaces at an end, and what a reader might take for the separator or a row of nulls. */
    private static final class Quoting implements QuoteStrategy {
        boolean nullRow;

        @Override
        public boolean quoteEmpty(int line, int cell) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int cell, String text) {
            return Cells.trim(text).length() < text.length()
                    || text.chars().anyMatch(c -> c == ';' || c == '\t' || c == '|')
                    || (!nullRow && text.equals(CsvCursor.NULL_ROW));
        }
    }

    private static final List<Kind> TEXT = List.of(Kind.STRING, Kind.DICTIONARY);

    private CsvExport() {}

    public static long write(Schema schema, Iterable<Row> rows, Writer out) {
        try {
            return writeRows(schema, rows, out);
        } catch (IOException | UncheckedIOException e) {
            Throwable cause = e instanceof IOException ? e : e.getCause();
            throw new ColqlException(ErrorCode.IO_ERROR, null, null, "cannot write CSV: " + cause, cause);
        }
    }

    private static long writeRows(Schema schema, Iterable<Row> rows, Writer out) throws IOException {
        List<String> names = schema.names();
        List<@Nullable String> cells = new ArrayList<>(names.size());
        Quoting quoting = new Quoting();
        CsvWriter csv = CsvWriter.builder().quoteStrategy(quoting).build(out);
        csv.writeRecord(names.stream().map(CsvExport::asText).toList());
        int notText = schema.columns().values().stream()
                .map(type -> TEXT.contains(type.kind()))
                .toList()
                .indexOf(false);
        long written = 0;
        for (Row row : rows) {
            cells.clear();
            for (String name : names) {
                Object value = row.get(name);
                cells.add(value == null ? null : format(value));
            }
            quoting.nullRow = cells.stream().allMatch(Objects::isNull);
            if (quoting.nullRow) {
                // A blank line would be skipped. Empty quotes are null too, except as text.
                cells.set(Math.max(notText, 0), notText < 0 ? CsvCursor.NULL_ROW : "");
            }
            csv.writeRecord(cells);
            written++;
        }
        csv.flush();
        // A servlet's writer is one of these, which keep their failures to themselves.
        if (out instanceof PrintWriter printer && printer.checkError()) {
            throw new IOException("the writer reported an error");
        }
        return written;
    }

    private static String format(Object value) {
        if (value instanceof String text) {
            return asText(text);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Collection<?> elements) {
            // In brackets no spreadsheet takes 1,234 for a number, and an escape stops a formula without changing the
            // text.
            return ListText.escape(ListText.format(elements), INNER_FORMULA);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value.toString();
    }

    /** Puts an apostrophe before text that starts a formula, even after spaces, which some spreadsheets skip. */
    private static String asText(String text) {
        String guarded = INNER_FORMULA.matcher(text).replaceAll("$0'");
        return FORMULA.matcher(text).lookingAt() ? "'" + guarded : guarded;
    }
}
