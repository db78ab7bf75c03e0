package io.colql.internal.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The cells of the row that FastCSV read last, in one reused array, so that a number never becomes a string. */
final class Cells extends CsvCallbackHandler<Cells> {
    /** Above the limit on columns, since a spreadsheet may pad each row to its own width. */
    private static final int MAX_CELLS = Math.max(Limits.COLUMNS, 1 << 16);

    private static final int MAX_ROW_CHARS = 1 << 28;

    private char[] chars = new char[1024];
    private int[] starts = new int[32];
    private int[] ends = new int[32];
    private int[] rawEnds = new int[32];
    private long[] integers = new long[32];
    private boolean[] quoted = new boolean[32];
    private int count;
    private int used;
    private long line = 1;

    /** Returns the line on which the row starts. */
    long line() {
        return line;
    }

    int count() {
        return count;
    }

    char[] chars() {
        return chars;
    }

    /** Returns where a cell starts in {@link #chars()}, past any spaces. */
    int start(int cell) {
        return starts[cell];
    }

    /** Returns where a cell ends in {@link #chars()}, before any spaces. */
    int end(int cell) {
        return ends[cell];
    }

    /** Returns where a cell starts as text, in which quotes protect spaces. */
    int textStart(int cell) {
        return !quoted[cell] ? starts[cell] : cell == 0 ? 0 : rawEnds[cell - 1];
    }

    /** Returns where a cell ends as text, in which quotes protect spaces. */
    int textEnd(int cell) {
        return quoted[cell] ? rawEnds[cell] : ends[cell];
    }

    /** Returns the value of a plain integer, or {@link PlainIntegers#NONE}. */
    long integer(int cell) {
        return integers[cell];
    }

    boolean isQuoted(int cell) {
        return quoted[cell];
    }

    /** Returns whether a cell holds nothing but spaces. */
    boolean isBlank(int cell) {
        return starts[cell] == ends[cell];
    }

    /** Returns whether this is an empty line or a row of bare separators. */
    boolean isBlankRow() {
        for (int cell = 0; cell < count; cell++) {
            if (!isBlank(cell) || quoted[cell]) {
                return false;
            }
        }
        return true;
    }

    boolean isFullyQuoted() {
        for (int cell = 0; cell < count; cell++) {
            if (!quoted[cell]) {
                return false;
            }
        }
        return true;
    }

    /** Returns a cell without the spaces around it. */
    String text(int cell) {
        return new String(chars, starts[cell], ends[cell] - starts[cell]);
    }

    List<String> texts() {
        return IntStream.range(0, count).mapToObj(this::text).toList();
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        count = 0;
        used = 0;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
        int cell = count;
        int start = used;
        int end = start + length;
        if (cell == starts.length || end > chars.length - PlainIntegers.SHORT) {
            grow(length);
        }
        long integer;
        if (length <= PlainIntegers.SHORT && offset <= buffer.length - PlainIntegers.SHORT) {
            // A fixed length compiles to one move. What lies past the cell's end is overwritten by the next.
            System.arraycopy(buffer, offset, chars, start, PlainIntegers.SHORT);
            integer = PlainIntegers.parseShort(buffer, offset, length);
        } else {
            System.arraycopy(buffer, offset, chars, start, length);
            integer = PlainIntegers.parse(buffer, offset, length);
        }
        integers[cell] = integer;
        starts[cell] = start;
        ends[cell] = end;
        rawEnds[cell] = end;
        quoted[cell] = inQuotes;
        used = end;
        count = cell + 1;
        if (integer == PlainIntegers.NONE) {
            trim(cell);
        }
    }

    private void trim(int cell) {
        while (starts[cell] < ends[cell] && isSpace(chars[starts[cell]])) {
            starts[cell]++;
        }
        while (starts[cell] < ends[cell] && isSpace(chars[ends[cell] - 1])) {
            ends[cell]--;
        }
    }

    /** Returns whether a bare cell loses this character at its ends. */
    static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00A0';
    }

    private void grow(int length) {
        if (count == MAX_CELLS || used > MAX_ROW_CHARS) {
            throw new ColqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "a row has more than " + MAX_CELLS + " cells or " + MAX_ROW_CHARS + " characters");
        }
        if (count == starts.length) {
            int capacity = Math.min(2 * count, MAX_CELLS);
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            rawEnds = Arrays.copyOf(rawEnds, capacity);
            integers = Arrays.copyOf(integers, capacity);
            quoted = Arrays.copyOf(quoted, capacity);
        }
        if (length + PlainIntegers.SHORT > chars.length - used) {
            chars = Arrays.copyOf(chars, 2 * used + length + PlainIntegers.SHORT);
        }
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return count;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        // Comments are off: a row may well start with #.
    }

    @Override
    protected void setEmpty() {
        // An empty line is a row without cells.
    }

    @Override
    protected Cells buildRecord() {
        return this;
    }
}
