package io.colql.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** One pass over a file's rows. It skips blank ones, and refuses one that is wider or narrower than the header. */
final class CsvCursor implements AutoCloseable {
    /** Room for the largest cell that a table takes, were it all doubled quotes, and for FastCSV's read-ahead. */
    private static final int MAX_CELL_CHARS = 2 * Limits.CELL_BYTES + (1 << 16);

    /** A noncharacter, which text does not hold. */
    private static final char NO_QUOTE = '\uFFFE';

    private final CsvInput input;
    private final FileLayout layout;
    private final Cells cells = new Cells();
    private final CsvReader<Cells> reader;
    private final Iterator<Cells> rows;
    private final List<String> header = new ArrayList<>();
    private final long headerLine;
    private int requiredCells;
    private boolean firstRowWaits;

    CsvCursor(CsvInput input, CsvSettings settings, FileLayout layout) {
        this.input = input;
        this.layout = layout;
        try {
            this.reader = parser(layout.separator(), settings)
                    .trimWhitespacesAroundQuotes(layout.padded())
                    .allowUnclosedQuote(false)
                    .build(cells, input.open(settings.charset()));
        } catch (IOException e) {
            throw input.unreadable(1, e);
        }
        this.rows = reader.iterator();
        try {
            readHeader();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        this.headerLine = cells.line();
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
        return header.size();
    }

    /** Returns whether the header gives the column a name. */
    boolean isNamed(int column) {
        return !header.get(column).isBlank();
    }

    /** Returns the columns' names. One that has none is called after its position, as {@code column3}. */
    List<String> names() {
        List<String> names = new ArrayList<>(header);
        for (int column = 0; column < names.size(); column++) {
            if (!isNamed(column)) {
                names.set(column, "column" + (column + 1));
            }
        }
        return names;
    }

    /** Moves to the next row, which then has a cell for each column. */
    boolean next() {
        if (firstRowWaits) {
            firstRowWaits = false;
            return true;
        }
        if (!advance()) {
            return false;
        }
        if (cells.count() != header.size()) {
            fitWidth();
        }
        return true;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw input.unreadable(cells.line(), e);
        }
    }

    private void readHeader() {
        try {
            reader.skipLines(layout.firstLine() - 1);
        } catch (CsvParseException e) {
            throw input.invalid(layout.firstLine(), "the file ends before its header; check headerLine");
        } catch (UncheckedIOException e) {
            throw failure(e);
        }
        if (!advance()) {
            throw input.invalid(layout.firstLine(), "the file is empty, without even a header");
        }
        for (int cell = 0; cell < cells.count(); cell++) {
            header.add(layout.hasHeader() ? cells.text(cell) : "");
            if (!layout.hasHeader() || isNamed(cell)) {
                requiredCells = cell + 1;
            }
        }
        firstRowWaits = !layout.hasHeader();
    }

    private boolean advance() {
        try {
            while (rows.hasNext()) {
                if (!rows.next().isBlankRow()) {
                    return true;
                }
            }
            return false;
        } catch (CsvParseException | UncheckedIOException e) {
            throw failure(e);
        }
    }

    /** Forgives only a separator too many or too few at the end of a line. */
    private void fitWidth() {
        boolean fits = cells.count() >= requiredCells;
        for (int cell = header.size(); cell < cells.count(); cell++) {
            fits &= cells.isBlank(cell);
        }
        if (!fits) {
            String cause = cells.count() < requiredCells
                    ? "the row may be cut short or be no data"
                    : "a cell that holds the separator needs quotes";
            throw input.invalid(
                    cells.line(),
                    "expected " + header.size() + " cells as on line " + headerLine + ", got " + cells.count() + "; "
                            + cause + ", or else set separator or headerLine");
        }
        while (cells.count() < header.size()) {
            cells.addField(cells.chars(), 0, 0, false);
        }
    }

    /** FastCSV wraps whatever is thrown beneath it, even an error of the JVM. */
    private RuntimeException failure(RuntimeException wrapper) {
        Throwable cause = wrapper.getCause();
        if (cause instanceof Error error) {
            throw error;
        } else if (cause instanceof IOException unreadable) {
            return input.unreadable(cells.line(), unreadable);
        } else if (cause instanceof ColqlException limit) {
            return new ColqlException(limit.code(), input.place(cells.line()) + ": " + limit.detail());
        } else if (cause instanceof RuntimeException fromOpener) {
            return fromOpener;
        }
        String detail = input.place(cells.line()) + ": a cell that opens with a quote must close with one, and double"
                + " those inside it; if quotes are plain text in this file, set ignoreQuotes. " + wrapper.getMessage();
        return new ColqlException(ErrorCode.INVALID_SOURCE, null, null, detail, wrapper);
    }
}
