package io.colql.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The start of a file, to be split by each separator that it might have. */
final class Sample {
    private static final int LINES = 200;
    private static final int MAX_CHARS = 1 << 20;
    private static final int MAX_BROKEN_LINES = 10;

    /** A row that is not blank. */
    record Line(int number, List<String> cells) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** Returns the width without the empty cells at the end. */
        int extent() {
            int extent = cells.size();
            while (extent > 0 && cells.get(extent - 1).isEmpty()) {
                extent--;
            }
            return extent;
        }
    }

    private final String text;
    private final boolean whole;

    private Sample(String text, boolean whole) {
        this.text = text;
        this.whole = whole;
    }

    /** Reads from the header's line, if that is set, so that a long preamble cannot fill the sample. */
    static Sample read(CsvInput input, CsvSettings settings) {
        int firstLine = settings.headerLine() == null ? 1 : settings.headerLine();
        StringBuilder text = new StringBuilder();
        long line = 1;
        try (Reader reader = input.open(settings.charset())) {
            char[] chunk = new char[4096];
            char previous = 0;
            while (line - firstLine < LINES && text.length() < MAX_CHARS) {
                int count = reader.read(chunk);
                if (count < 0) {
                    return new Sample(text.toString(), true);
                }
                for (int i = 0; i < count; previous = chunk[i++]) {
                    if (line >= firstLine) {
                        text.append(chunk[i]);
                    }
                    line += chunk[i] == '\r' || (chunk[i] == '\n' && previous != '\r') ? 1 : 0;
                }
            }
            return new Sample(text.toString(), false);
        } catch (IOException e) {
            throw input.unreadable(line, e);
        }
    }

    String text() {
        return text;
    }

    /** Returns whether a space follows a separator in the first row, or stands between one and a quote anywhere. */
    boolean isPadded(char separator, Line first) {
        String quoted = Pattern.quote(String.valueOf(separator));
        return Pattern.compile(quoted + " ++\"|\" ++(?:" + quoted + "|$)|^ ++\"", Pattern.MULTILINE)
                        .matcher(text)
                        .find()
                || text.lines().skip(first.number() - 1).limit(1).anyMatch(line -> line.contains(separator + " "));
    }

    /**
     * Splits the sample into rows. A line with broken quoting, as in a title or under the wrong separator, counts as
     * one cell; if it is a real fault, the load reports it.
     */
    List<Line> split(char separator, CsvSettings settings) {
        List<Line> lines = new ArrayList<>();
        int skipped = 0;
        for (int attempt = 0; attempt < MAX_BROKEN_LINES; attempt++) {
            Cells cells = new Cells();
            CsvReader<Cells> reader = CsvCursor.parser(separator, settings)
                    .trimWhitespacesAroundQuotes(true)
                    .allowUnclosedQuote(true)
                    .build(cells, new StringReader(text));
            reader.skipLines(skipped);
            try {
                reader.stream()
                        .filter(row -> !row.isBlankRow())
                        .limit(LINES)
                        .forEach(row -> lines.add(new Line((int) row.line(), row.texts())));
                break;
            } catch (CsvParseException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                skipped = (int) cells.line();
                lines.add(new Line(skipped, List.of("\"")));
            }
        }
        return whole || lines.size() < 2 ? lines : lines.subList(0, lines.size() - 1);
    }
}
