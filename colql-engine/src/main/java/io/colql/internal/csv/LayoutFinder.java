package io.colql.internal.csv;

import io.colql.ErrorCode;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.NameIndex;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's separator and header. A row that has all of a table's column names is the header. Failing that, the
 * separator is the one that gives the most rows of one width, and the header is the first row that is not a title.
 */
final class LayoutFinder {
    /** The comma loses a tie, since it is the one that also turns up in numbers and names. */
    private static final String SEPARATORS = ";|,";

    /** Tabs that only ever stand beside another separator are padding. */
    private static final Pattern TAB_BETWEEN_CELLS = Pattern.compile("[^,;|\\s] *+\t[ \t]*+[^,;|\\s]");

    private static final int MAX_PREAMBLE = 50;
    private static final Pattern EXCEL_HINT =
            Pattern.compile("\"?sep=([^\"\r\n\\uFFFE])\"?[\r\n]", Pattern.CASE_INSENSITIVE);

    /** The sample as one separator splits it, the row that would be the header, and one that could be too. */
    private record Split(char separator, List<Line> lines, int header, int rival) {
        Line headerLine() {
            return lines.get(header);
        }

        List<Line> body() {
            return lines.subList(header + 1, lines.size());
        }

        long rowsThatFit() {
            return body().stream().filter(line -> line.fits(headerLine())).count();
        }
    }

    private final CsvInput input;
    private final CsvSettings settings;
    private final Sample sample;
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
        boolean searches = settings.headerLine() == null;
        List<Split> splits = new ArrayList<>();
        String candidates = TAB_BETWEEN_CELLS.matcher(sample.text()).find() ? "\t" + SEPARATORS : SEPARATORS;
        for (char candidate : (separator != null ? separator.toString() : candidates).toCharArray()) {
            List<Line> lines = new ArrayList<>(sample.split(candidate, settings));
            lines.removeIf(line -> line.number() <= hintLines);
            if (!lines.isEmpty()) {
                splits.add(searches ? belowPreamble(candidate, lines) : new Split(candidate, lines, 0, 0));
            }
        }
        boolean hasHeader = !Objects.equals(settings.headerLine(), 0);
        int firstLine = Math.max(1, Objects.requireNonNullElse(settings.headerLine(), 1));
        if (splits.isEmpty()) {
            return new FileLayout(separator != null ? separator : ',', firstLine, hasHeader, false);
        }
        splits.sort(Comparator.comparing((Split split) -> !isTable(split))
                .thenComparing(Split::rowsThatFit, Comparator.reverseOrder()));
        Split chosen = searches && !columns.isEmpty() ? byNames(splits, columns) : null;
        if (chosen == null) {
            chosen = splits.get(0);
            if (!isTable(chosen)) {
                chosen = new Split(chosen.separator(), chosen.lines(), 0, chosen.rival());
            }
            if (searches && columns.isEmpty()) {
                checkHeader(chosen);
            }
        }
        Line header = chosen.headerLine();
        char found = separator == null && header.width() == 1 ? FileLayout.NO_SEPARATOR : chosen.separator();
        int line = searches || !hasHeader ? (int) header.number() : firstLine;
        return new FileLayout(found, line, hasHeader, sample.isPadded(found, header));
    }

    /** Returns the topmost row that has all these names under some separator. */
    private static @Nullable Split byNames(List<Split> splits, List<String> columns) {
        return splits.stream()
                .flatMap(split -> IntStream.range(0, split.lines().size())
                        .mapToObj(row -> new Split(split.separator(), split.lines(), row, row))
                        .filter(moved -> hasAll(moved.headerLine(), columns))
                        .limit(1))
                .min(Comparator.comparingLong(split -> split.headerLine().number()))
                .orElse(null);
    }

    private static boolean hasAll(Line line, List<String> columns) {
        if (line.width() < columns.size()) {
            return false;
        }
        NameIndex names = new NameIndex(line.cells());
        return columns.stream().noneMatch(column -> names.find(column).isEmpty());
    }

    /** Tells a table from one column whose cells now and then hold the separator, as in 1,5. */
    private boolean isTable(Split split) {
        Line header = split.headerLine();
        if (header.width() == 1 || split.header() == 0) {
            return header.width() > 1;
        }
        long unsplit = split.body().stream().filter(line -> line.width() == 1).count();
        boolean splitNumber = split.lines().get(0).width() == 1
                && split.separator() == ','
                && Words.isValue(String.join(",", header.cells()));
        return unsplit <= split.rowsThatFit() && !splitNumber;
    }

    /**
     * Looks further down for a row that heads the rest, since a preamble may be as wide as the table. It is the header if
     * values stand beneath it and a narrower line or a phrase above, and a rival if only one of the two is so.
     */
    private Split belowPreamble(char candidate, List<Line> lines) {
        int top = firstBelowTitles(lines);
        int rival = top;
        for (int row = top + 1; row < Math.min(lines.size() - 1, top + MAX_PREAMBLE); row++) {
            Line line = lines.get(row);
            Line next = lines.get(row + 1);
            List<Line> above = lines.subList(top, row);
            boolean apart = line.apart() && !next.apart();
            if (line.extent() < next.extent()
                    || 2 * line.filled() <= line.extent()
                    || line.cells().equals(lines.get(top).cells())
                    || line.has(LayoutFinder::isData)) {
                continue;
            }
            int evidence = valuesHeaded(
                    line, apart ? List.of() : above.subList(1, above.size()), lines.subList(row + 1, lines.size()));
            boolean narrower = above.stream().allMatch(other -> other.extent() < line.extent());
            boolean prose = above.stream().allMatch(other -> isProse(other, line, candidate));
            boolean titles = apart && areTitles(above, line, evidence > 0);
            if (evidence > 0
                    ? narrower || prose || titles
                    : apart && (narrower || titles) && next.extent() == line.extent()) {
                return new Split(candidate, lines, row, row);
            } else if (evidence >= (apart ? 1 : 2 * above.size())) {
                return new Split(candidate, lines, top, row);
            }
            rival = prose && row == top + 1 ? row : rival;
        }
        return new Split(candidate, lines, top, rival);
    }

    /**
     * Returns whether the lines above a blank one are titles, although one reaches as far as the header, as with a date at
     * its right end. They must have gaps and a value, or just one of the two if the header is sure.
     */
    private static boolean areTitles(List<Line> above, Line header, boolean sure) {
        long full = above.stream()
                .filter(line -> 2 * line.filled() > header.extent())
                .count();
        boolean gaps = above.stream().allMatch(line -> line.filled() < header.filled());
        boolean value = above.stream().anyMatch(line -> line.has(LayoutFinder::isData));
        return full <= 1 && (sure ? gaps || value : gaps && value);
    }

    /**
     * Weighs the columns in which a row has a name, with only values below it and none above. A whole number counts
     * half as much as a fraction or a date, since it often shares a column with words, and nothing below a code such as Q1.
     */
    private int valuesHeaded(Line line, List<Line> above, List<Line> below) {
        int weight = 0;
        for (int cell = 0; cell < line.width(); cell++) {
            String name = line.cell(cell);
            boolean numbered = name.matches("\\p{L}+_?\\d+");
            if ((numbered || Words.isName(name))
                    && !settings.nullValues().contains(name)
                    && column(above, cell).noneMatch(Words::isValue)
                    && column(below, cell).allMatch(Words::isValue)) {
                weight += column(below, cell)
                        .mapToInt(value -> !value.matches("-?\\d+") ? 2 : numbered ? 0 : 1)
                        .sum();
            }
        }
        return weight;
    }

    /** Returns a column's cells, without nulls, totals and notes. */
    private Stream<String> column(List<Line> lines, int cell) {
        return lines.stream()
                .filter(line -> line.filled() > 1 || Words.isValue(line.cell(cell)))
                .map(line -> line.cell(cell))
                .filter(text -> !text.isEmpty() && !settings.nullValues().contains(text) && !Words.isLabel(text));
    }

    /** Returns whether a line is a label with its value, or has spaces after its commas where the header has none. */
    private boolean isProse(Line above, Line header, char candidate) {
        return (above.cell(0).endsWith(":") && !above.cell(1).endsWith(":"))
                || (candidate == ','
                        && header.width() > 1
                        && sample.line(above).matches("[^\"]*, .*")
                        && !sample.line(header).contains(", "));
    }

    private static boolean isData(String cell) {
        return Words.isValue(cell) && !cell.matches("(19|20)\\d\\d");
    }

    private int firstBelowTitles(List<Line> lines) {
        Map<Integer, List<Line>> byWidth =
                lines.stream().filter(line -> line.width() > 1).collect(Collectors.groupingBy(line -> line.width()));
        int width = byWidth.values().stream()
                .max(Comparator.comparingInt((List<Line> rows) -> rows.size())
                        .thenComparingInt(rows -> rows.get(0).width()))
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
        String first = line.cell(0);
        return 2 * line.filled() <= width
                || next.number() > line.number() + 1
                || first.startsWith("#")
                || first.endsWith(":")
                || line.has(Words::isValue);
    }

    /** Refuses to take what may be a row of data for the header, which would lose it. */
    private void checkHeader(Split split) {
        Line header = split.headerLine();
        for (String cell : header.cells()) {
            if (isData(cell)) {
                String reason = "this should be the header, but %s looks like data; set headerLine to the header's"
                        + " line, or to 0 if there is none";
                String detail = reason.formatted(Messages.describe(cell));
                throw input.at(
                        header.number(),
                        new LoadException(ErrorCode.INVALID_SOURCE, detail, reason.formatted("a cell"), null));
            }
        }
        Line top = split.lines().get(0);
        boolean mayBeOneColumn = separator == null
                && header.width() == 2
                && top.width() == 1
                && !top.cell(0).startsWith("#")
                && header.number() == top.number() + split.header();
        boolean mayLackNames = split.header() == 1
                && header.number() == top.number() + 1
                && top.cells().stream().allMatch(cell -> cell.matches("[\\p{L}\\p{N}_]*"));
        // Where every cell is text, nothing tells the header from a row.
        boolean allText = split.body().stream().noneMatch(line -> line.has(Words::isValue));
        if (split.rival() > split.header() || ((mayBeOneColumn || mayLackNames) && allText)) {
            long upper = split.rival() > split.header() ? header.number() : top.number();
            long lower = split.lines().get(split.rival()).number();
            throw input.invalid(
                    upper, "this may be the header or a title; set headerLine to " + upper + " or " + lower);
        }
    }
}
