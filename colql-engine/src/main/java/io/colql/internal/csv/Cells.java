package io.colql.internal.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of the last row that FastCSV read. An empty line or a row of bare separators is no row, and leaves the one
 * before it in place.
 */
final class Cells extends AbstractBaseCsvCallbackHandler<Cells> {
    static final long NOT_INTEGER = Long.MIN_VALUE;

    /** Above the limit on columns, since a spreadsheet may pad each row to its own width. */
    private static final int MAX_CELLS = 1 << 16;

    private static final int MAX_ROW_CHARS = 1 << 28;

    /** One column's cell, reused from row to row. A plain integer, the commonest kind, never becomes a string. */
    static final class Cell {
        /** The value of up to 18 digits with a minus at most and no zero in front, or {@link #NOT_INTEGER}. */
        long integer;

        /** Whether it is blank, or one that the user lists as null. */
        boolean isNull;

        boolean quoted;
        int length;
        private String text = "";

        /** Returns it without the spaces around it. */
        String text() {
            return trim(written());
        }

        String written() {
            return integer == NOT_INTEGER ? text : Long.toString(integer);
        }
    }

    private Cell[] cells = {};
    private final List<String> nullValues;
    private final boolean nullsHaveDigits;
    private int count;
    private long line = 1;
    private boolean apart;

    // The record that FastCSV is in, which becomes the row at its first cell that is not blank.
    long parsedLine = 1;
    long parsedChars;
    private boolean begun = true;
    private boolean afterBlank;

    Cells(List<String> nullValues) {
        this.nullValues = nullValues.stream().map(String::strip).toList();
        this.nullsHaveDigits = this.nullValues.stream().anyMatch(text -> text.matches("-?\\d+"));
    }

    long line() {
        return line;
    }

    int count() {
        return count;
    }

    Cell get(int cell) {
        return cells[cell];
    }

    /** Returns the row with empty text for null. */
    Line copy() {
        List<String> texts = Arrays.stream(cells, 0, count)
                .map(cell -> cell.isNull ? "" : cell.text())
                .toList();
        return new Line(line, apart, texts);
    }

    boolean hasTextFrom(int from) {
        return from < count
                && Arrays.stream(cells, from, count)
                        .anyMatch(cell -> !cell.text().isEmpty());
    }

    /** Cuts the row off at a cell, and fills it up with blank ones to a width. */
    void blank(int from, int width) {
        count = from;
        while (count < width) {
            add(new char[0], 0, 0, false);
        }
    }

    static String trim(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isSpace(text.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00A0';
    }

    @Override
    protected void handleBegin(long startingLine) {
        afterBlank = !begun;
        begun = false;
        parsedLine = startingLine;
        parsedChars = 0;
    }

    @Override
    protected void handleField(int position, char[] buffer, int offset, int length, boolean quoted) {
        if (!begun) {
            if (!quoted
                    && (length == 0 || isSpace(buffer[offset]))
                    && trim(new String(buffer, offset, length)).isEmpty()) {
                return;
            }
            begun = true;
            line = parsedLine;
            apart = afterBlank;
            blank(0, position);
        }
        add(buffer, offset, length, quoted);
    }

    private void add(char[] buffer, int offset, int length, boolean quoted) {
        parsedChars += length;
        if (count == MAX_CELLS || parsedChars > MAX_ROW_CHARS) {
            throw new ColqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "a row has more than " + MAX_CELLS + " cells or " + MAX_ROW_CHARS + " characters");
        } else if (count == cells.length) {
            Cell[] old = cells;
            cells = new Cell[2 * count + 1];
            Arrays.setAll(cells, cell -> cell < old.length ? old[cell] : new Cell());
        }
        Cell cell = cells[count++];
        cell.quoted = quoted;
        cell.length = length;
        cell.integer = parseInteger(buffer, offset, offset + length);
        cell.isNull = false;
        if (cell.integer == NOT_INTEGER || nullsHaveDigits) {
            cell.text = new String(buffer, offset, length);
            String text = trim(cell.text);
            cell.isNull = text.isEmpty() || nullValues.contains(text);
        }
    }

    private static long parseInteger(char[] text, int from, int to) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        if (first == to || to - first > 18 || (text[first] == '0' && to - from > 1)) {
            return NOT_INTEGER;
        }
        long value = 0;
        for (int i = first; i < to; i++) {
            if (text[i] < '0' || text[i] > '9') {
                return NOT_INTEGER;
            }
            value = 10 * value + (text[i] - '0');
        }
        return first == from ? value : -value;
    }

    @Override
    protected @Nullable Cells buildRecord() {
        return begun ? this : null;
    }
}
