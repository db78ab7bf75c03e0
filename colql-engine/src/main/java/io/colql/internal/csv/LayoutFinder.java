package io.colql.internal.csv;

import io.colql.internal.csv.Sample.Line;
import io.colql.internal.load.NameIndex;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's separator and header. A row that has all of a table's column names is the header. Failing that, the
 * separator is the one that gives the most rows of one width, and the header is the first row that is not a title.
 */
final class LayoutFinder {
    /** The comma loses a tie, since it is the one that also turns up in numbers and names. */
    private static final String SEPARATORS = "\t;|,";

    private static final Pattern EXCEL_HINT =
            Pattern.compile("\"?sep=([^\"\r\n\\uFFFE])\"?[\r\n]", Pattern.CASE_INSENSITIVE);
    private static final Pattern NAME_OR_NOTHING = Pattern.compile("[\\p{L}\\p{N}_]*");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /** The sample as one separator splits it, and which of its rows would be the header. */
    private record Split(char separator, List<Line> lines, int header) {
        Line headerLine() {
            return lines.get(header);
        }

        List<Line> body() {
            return lines.subList(header + 1, lines.size());
        }

        long rowsThatFit() {
            Line top = headerLine();
            return body().stream()
                    .filter(line -> line.cells().size() >= top.extent()
                            && line.extent() <= top.cells().size())
                    .count();
        }
    }

    private final CsvInput input;
    private final CsvSettings settings;
    private final Sample sample;
    private final NumberScanner number = new NumberScanner();
    private final TimeScanner time = new TimeScanner(true);
    private final @Nullable Character separator;
    private final int hintLines;

    private LayoutFinder(CsvInput input, CsvSettings settings) {
        this.input = input;
        this.settings = settings;
        this.sample = Sample.read(input, settings);
        Matcher hint = EXCEL_HINT.matcher(sample.text());
        this.hintLines = hint.lookingAt() ? 1 : 0;
        this.separator = settings.separator() == null && hintLines > 0
                ? Character.valueOf(hint.group(1).charAt(0))
                : settings.separator();
    }

    /** Finds the layout of a file that should have these columns, of which there are none if they are inferred. */
    static FileLayout find(CsvInput input, CsvSettings settings, List<String> columns) {
        return new LayoutFinder(input, settings).find(columns);
    }

    private FileLayout find(List<String> columns) {
        List<Split> splits = new ArrayList<>();
        for (char candidate : (separator != null ? separator.toString() : SEPARATORS).toCharArray()) {
            List<Line> lines = rows(candidate);
            if (!lines.isEmpty()) {
                splits.add(new Split(candidate, lines, settings.headerLine() == null ? firstBelowTitles(lines) : 0));
            }
        }
        if (splits.isEmpty()) {
            return new FileLayout(separator != null ? separator : ',', firstSampledLine(), hasHeader(), false);
        }
        splits.sort(Comparator.comparing((Split split) -> !isTable(split))
                .thenComparing(Split::rowsThatFit, Comparator.reverseOrder()));
        Split chosen = settings.headerLine() == null && !columns.isEmpty() ? byNames(splits, columns) : null;
        if (chosen == null) {
            chosen = splits.get(0);
            if (!isTable(chosen)) {
                chosen = new Split(chosen.separator(), chosen.lines(), 0);
            }
            if (settings.headerLine() == null && columns.isEmpty()) {
                checkHeader(chosen);
            }
        }
        return layoutOf(chosen);
    }

    private List<Line> rows(char candidate) {
        return sample.split(candidate, settings).stream()
                .filter(line -> line.number() > hintLines)
                .toList();
    }

    private FileLayout layoutOf(Split split) {
        Line header = split.headerLine();
        char found = separator == null && header.cells().size() == 1 ? FileLayout.NO_SEPARATOR : split.separator();
        int line = settings.headerLine() == null || !hasHeader() ? header.number() : firstSampledLine();
        return new FileLayout(found, line, hasHeader(), sample.isPadded(found, header));
    }

    private boolean hasHeader() {
        return settings.headerLine() == null || settings.headerLine() > 0;
    }

    private int firstSampledLine() {
        return settings.headerLine() == null ? 1 : Math.max(1, settings.headerLine());
    }

    /** Returns the topmost row that has all these names under some separator. */
    private static @Nullable Split byNames(List<Split> splits, List<String> columns) {
        Split best = null;
        for (Split split : splits) {
            for (int row = 0; row < split.lines().size(); row++) {
                Line line = split.lines().get(row);
                if (hasAll(line, columns)) {
                    if (best == null || line.number() < best.headerLine().number()) {
                        best = new Split(split.separator(), split.lines(), row);
                    }
                    break;
                }
            }
        }
        return best;
    }

    private static boolean hasAll(Line line, List<String> columns) {
        if (line.cells().size() < columns.size()) {
            return false;
        }
        NameIndex names = new NameIndex(line.cells());
        return columns.stream().noneMatch(column -> names.find(column).isEmpty());
    }

    /** Tells a table from one column whose cells now and then hold the separator, as in 1,5. */
    private boolean isTable(Split split) {
        Line header = split.headerLine();
        if (header.cells().size() == 1 || split.header() == 0) {
            return header.cells().size() > 1;
        }
        long unsplit =
                split.body().stream().filter(line -> line.cells().size() == 1).count();
        boolean splitNumber = split.lines().get(0).cells().size() == 1
                && split.separator() == ','
                && isValue(String.join(",", header.cells()));
        return unsplit <= split.rowsThatFit() && !splitNumber;
    }

    private int firstBelowTitles(List<Line> lines) {
        Map<Integer, List<Line>> byWidth = lines.stream()
                .filter(line -> line.cells().size() > 1)
                .collect(Collectors.groupingBy(line -> line.cells().size()));
        int width = byWidth.values().stream()
                .max(Comparator.comparingInt((List<Line> rows) -> rows.size())
                        .thenComparingInt(rows -> rows.get(0).cells().size()))
                .map(rows -> rows.stream().mapToInt(Line::filled).max().orElse(1))
                .orElse(1);
        int row = 0;
        while (row + 1 < lines.size() && isTitle(lines.get(row), lines.get(row + 1), width)) {
            row++;
        }
        return row;
    }

    /** A title, a note on the export or a row of group names leaves much of the table's width empty. */
    private boolean isTitle(Line line, Line next, int width) {
        if (line.extent() >= width) {
            return 2 * line.filled() < width;
        }
        String first = line.cells().get(0);
        return 2 * line.filled() <= width
                || next.number() > line.number() + 1
                || first.startsWith("#")
                || first.endsWith(":")
                || line.cells().stream().anyMatch(this::isValue);
    }

    /** Refuses to take what may be a row of data for the header, which would lose it. */
    private void checkHeader(Split split) {
        Line header = split.headerLine();
        for (String cell : header.cells()) {
            if (isValue(cell) && !YEAR.matcher(cell).matches()) {
                throw input.invalid(
                        header.number(),
                        "this should be the header, but " + Messages.describe(cell) + " looks like data; set"
                                + " headerLine to the header's line, or to 0 if there is none");
            }
        }
        Line top = split.lines().get(0);
        boolean mayBeOneColumn = separator == null
                && header.cells().size() == 2
                && top.cells().size() == 1
                && !top.cells().get(0).startsWith("#")
                && header.number() == top.number() + split.header();
        boolean mayLackNames = split.header() == 1
                && header.number() == top.number() + 1
                && top.cells().stream()
                        .allMatch(cell -> NAME_OR_NOTHING.matcher(cell).matches());
        // Where every cell is text, nothing tells the header from a row.
        if ((mayBeOneColumn || mayLackNames)
                && split.body().stream().flatMap(line -> line.cells().stream()).noneMatch(this::isValue)) {
            throw input.invalid(
                    top.number(),
                    "this may be a title, or the header of " + (mayBeOneColumn ? "a single column" : "some columns")
                            + "; set headerLine to the header's line");
        }
    }

    private boolean isValue(String cell) {
        char[] chars = cell.toCharArray();
        return number.scan(chars, 0, chars.length, '.')
                || number.scan(chars, 0, chars.length, ',')
                || time.scan(chars, 0, chars.length);
    }
}
