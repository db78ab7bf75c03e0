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
        String space = separator == '\t' ? " " : "[ \t]";
        String padding = "(?:" + quoted + "|^)" + space + "++\"|\"" + space + "++(?:" + quoted + "|$)";
        return Pattern.compile(padding, Pattern.MULTILINE).matcher(text).find()
                || Pattern.compile(quoted + space).matcher(line(first)).find();
    }

    /** Returns the first line of a row as it is written. */
    String line(Line row) {
        return text.lines().skip(row.number() - 1).findFirst().orElse("");
    }

    /**
     * Splits the sample into rows. A line with broken quoting, as in a title or under the wrong separator, counts as
     * one cell; if it is a real fault, the load reports it.
     */
    List<Line> split(char separator, CsvSettings settings) {
        List<Line> lines = new ArrayList<>();
        int skipped = 0;
        for (int attempt = 0; attempt < MAX_BROKEN_LINES; attempt++) {
            Cells cells = new Cells(List.of());
            CsvReader<Cells> reader = CsvCursor.parser(separator, settings)
                    .trimWhitespacesAroundQuotes(true)
                    .allowUnclosedQuote(true)
                    .build(cells, new StringReader(text));
            reader.skipLines(skipped);
            try {
                reader.stream().limit(LINES).forEach(row -> lines.add(row.copy()));
                break;
            } catch (CsvParseException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                skipped = (int) cells.parsedLine;
                lines.add(new Line(skipped, false, List.of("\"")));
            }
        }
        return whole || lines.size() < 2 ? lines : lines.subList(0, lines.size() - 1);
    }
}
