package io.colql.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.csv.Cells.Cell;
import io.colql.internal.load.LoadException;
import io.colql.internal.util.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One pass over a file's rows. */
final class CsvCursor implements AutoCloseable {
    /** Alone in a row, this stands for nulls in every column, as it does for one in the dumps of databases. */
    static final String NULL_ROW = "\\N";

    /** Room for the largest cell that a table takes, were it all doubled quotes, and for FastCSV's read-ahead. */
    private static final int MAX_CELL_CHARS = 2 * Limits.CELL_BYTES + (1 << 16);

    /** A noncharacter, which text does not hold. */
    private static final char NO_QUOTE = '\uFFFE';

    private final CsvInput input;
    private final TextReader text;
    private final Cells cells;
    private final CsvReader<Cells> reader;
    private final Iterator<Cells> rows;
    private final Line header;
    private final int[] longest;
    private boolean outgrown;
    private boolean headerAgain;
    private boolean firstRowWaits;

    CsvCursor(CsvInput input, CsvSettings settings, FileLayout layout) {
        this.input = input;
        this.cells = new Cells(settings.nullValues());
        try {
            this.text = input.open(settings.charset());
            this.reader = parser(layout.separator(), settings)
                    .trimWhitespacesAroundQuotes(layout.padded())
                    .allowUnclosedQuote(false)
                    .build(cells, text);
        } catch (IOException e) {
            throw input.unreadable(1, e);
        }
        this.rows = reader.iterator();
        try {
            this.header = readHeader(layout);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        this.longest = new int[width()];
    }

    static CsvReader.CsvReaderBuilder parser(char separator, CsvSettings settings) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(settings.quotes() ? '"' : NO_QUOTE)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(MAX_CELL_CHARS);
    }

    /** Returns the current row; always the same object. */
    Cells cells() {
        return cells;
    }

    int width() {
        return header.width();
    }

    Line header() {
        return header;
    }

    /** Returns the columns' names. One that has none is called after its position, as {@code column3}. */
    List<String> names() {
        return IntStream.range(0, width())
                .mapToObj(column -> header.cell(column).isBlank() ? "column" + (column + 1) : header.cell(column))
                .toList();
    }

    /** Moves to the next row that is not blank, whatever its width. After the last, the cells stay as they are. */
    boolean next() {
        if (firstRowWaits) {
            firstRowWaits = false;
            return true;
        }
        try {
            text.charsRead = 0;
            if (!rows.hasNext()) {
                return false;
            }
            rows.next();
        } catch (CsvParseException | UncheckedIOException e) {
            throw failure(e);
        }
        Cell first = cells.get(0);
        if (cells.parsedChars == NULL_ROW.length()
                && !first.quoted
                && first.written().equals(NULL_ROW)) {
            cells.blank(0, cells.count());
        }
        return true;
    }

    /** Takes the row as data: gives it a cell for each column, or refuses it. */
    void accept() {
        if (cells.count() != longest.length) {
            fitWidth();
        }
        outgrown = false;
        for (int cell = 0; cell < longest.length; cell++) {
            int length = cells.get(cell).length;
            if (length > longest[cell]) {
                outgrown |= length > longest[cell] + 1;
                longest[cell] = length;
            }
        }
        Cell first = cells.get(0);
        headerAgain |= first.integer == Cells.NOT_INTEGER && first.written().equals(header.cell(0));
    }

    /** Returns whether the header came again, or the last row had a far longer cell than any above, as a total has. */
    boolean sawOddRow() {
        return outgrown || headerAgain;
    }

    private void fitWidth() {
        boolean tooFew = cells.count() < header.extent();
        if (tooFew || cells.hasTextFrom(width())) {
            throw input.invalid(
                    cells.line(),
                    "expected " + width() + " cells as on line " + header.number() + ", got " + cells.count()
                            + "; if that line is not the header, set headerLine or separator; or else "
                            + (tooFew ? "the row may be cut short" : "a cell that holds the separator lacks quotes"));
        }
        cells.blank(cells.count(), width());
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw input.unreadable(cells.line(), e);
        }
    }

    private Line readHeader(FileLayout layout) {
        try {
            reader.skipLines(layout.firstLine() - 1);
        } catch (CsvParseException e) {
            throw input.invalid(layout.firstLine(), "the file ends before its header; check headerLine");
        } catch (UncheckedIOException e) {
            throw failure(e);
        }
        if (!next()) {
            throw input.invalid(layout.firstLine(), "the file is empty, without even a header");
        }
        firstRowWaits = !layout.hasHeader();
        IntFunction<String> name =
                cell -> firstRowWaits ? "column" + (cell + 1) : cells.get(cell).text();
        List<String> names = IntStream.range(0, cells.count()).mapToObj(name).toList();
        return new Line(cells.line(), false, names);
    }

    /** FastCSV wraps whatever is thrown beneath it, even an error of the JVM. */
    private RuntimeException failure(RuntimeException wrapper) {
        long line = cells.parsedLine;
        Throwable cause = wrapper.getCause();
        if (cause instanceof Error error) {
            throw error;
        } else if (cause instanceof IOException unreadable) {
            return input.unreadable(line, unreadable);
        } else if (cause instanceof ColqlException limit) {
            return input.at(line, limit);
        } else if (cause instanceof RuntimeException fromOpener) {
            return fromOpener;
        } else if (text.charsRead > MAX_CELL_CHARS / 2 + cells.parsedChars) {
            // FastCSV throws the same for this as for a stray quote.
            String detail = "a cell is over the limit of " + Limits.CELL_BYTES + " bytes";
            String hint = text.lastReadHadLines ? "; it runs over many lines, so its closing quote may be missing" : "";
            return input.at(line, LoadException.plain(ErrorCode.LIMIT_EXCEEDED, detail + hint, null));
        }
        String detail = "a cell that opens with a quote must close with one, and double"
                + " those inside it; if quotes are plain text in this file, set ignoreQuotes";
        return input.at(line, LoadException.plain(ErrorCode.INVALID_SOURCE, detail, wrapper));
    }
}
