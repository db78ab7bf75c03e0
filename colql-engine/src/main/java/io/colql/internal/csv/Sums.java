package io.colql.internal.csv;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Running sums of a file's columns, with which a row's figures can be compared. The decimal separator is not known yet,
 * so each column has two readings: one with a point, and then one with a comma.
 */
final class Sums {
    /**
     * How a row's figures compare with the sums of some other rows.
     *
     * @param all whether it has figures, and all agree
     * @param telling whether one agrees that is not zero, the one above it, or the next in a count such as 1, 2, 3
     * @param digits the significant digits of those that agree exactly, and exceed every cell of their column
     */
    record Agreement(long rows, boolean all, boolean telling, int digits) {}

    private static final int MAX_GROUPS = 256;

    /** A spreadsheet's duration, whose figure is its seconds. */
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,9}):([0-5]\\d):([0-5]\\d)");

    /** A sum for each reading, and then the number of rows. */
    private final double[] sums;

    private final double[] largest;
    private final double[] previous;

    /** The sums as they stood after each of the latest totals, where a subtotal may start. */
    private final Deque<double[]> groups = new ArrayDeque<>();

    private @Nullable BigDecimal[] parsed = {};
    private long parsedLine;

    Sums(int width) {
        this.sums = new double[2 * width + 1];
        this.largest = new double[2 * width];
        this.previous = new double[2 * width];
    }

    void add(Line row) {
        @Nullable BigDecimal[] figures = figures(row);
        for (int i = 0; i < figures.length; i++) {
            // A cell that only the other reading takes rules this one out.
            double value = figures[i] != null ? figures[i].doubleValue() : figures[i ^ 1] != null ? Double.NaN : 0;
            sums[i] += value;
            previous[i] = figures[i] == null ? previous[i] : value;
            largest[i] = Math.max(largest[i], Math.abs(value));
        }
        sums[largest.length]++;
    }

    void endGroup() {
        groups.addFirst(mark());
        if (groups.size() > MAX_GROUPS) {
            groups.removeLast();
        }
    }

    /** Compares a row with the sums or averages of the rows since each earlier total, and of all. */
    Stream<Agreement> compare(Line row, boolean averages) {
        @Nullable BigDecimal[] figures = figures(row);
        return Stream.concat(groups.stream(), Stream.of(new double[sums.length]))
                .map(start -> compare(figures, start, averages))
                .filter(agreement -> agreement.rows() > 0);
    }

    double[] mark() {
        return sums.clone();
    }

    Agreement compareSince(double[] mark, Line row) {
        return compare(figures(row), mark, false);
    }

    /** Takes back a row that was added. */
    void remove(Line row) {
        Sums own = new Sums(largest.length / 2);
        own.add(row);
        Arrays.setAll(sums, i -> sums[i] - own.sums[i]);
    }

    /** Returns whether a figure of the row is larger than any in its column, as that of an outdated total still is. */
    boolean isExceededBy(Line row) {
        @Nullable BigDecimal[] figures = figures(row);
        return IntStream.range(0, figures.length)
                .anyMatch(i -> figures[i] != null && Math.abs(figures[i].doubleValue()) > largest[i]);
    }

    private Agreement compare(@Nullable BigDecimal[] figures, double[] start, boolean averages) {
        long rows = (long) (sums[largest.length] - start[largest.length]);
        int hits = 0;
        int misses = 0;
        int digits = 0;
        boolean telling = false;
        for (int i = 0; i < figures.length; i++) {
            BigDecimal figure = figures[i];
            double value = figure == null ? Double.NaN : figure.doubleValue();
            // Under a column without numbers, a total counts the rows.
            double expected = largest[i] == 0 && value != 0 ? rows : (sums[i] - start[i]) / (averages ? rows : 1);
            double error = Math.abs(value - expected);
            if (figure != null && error <= tolerance(figure, averages ? 0 : rows)) {
                hits++;
                telling |= value != 0 && value != previous[i] && (figure.scale() > 0 || value != previous[i] + 1);
                boolean striking = error <= 1e-12 * Math.abs(value) && Math.abs(value) > largest[i] && largest[i] > 0;
                digits += striking ? figure.stripTrailingZeros().precision() : 0;
                i |= 1;
            } else if (i % 2 == 1 && (figure != null || figures[i - 1] != null)) {
                misses++;
            }
        }
        return new Agreement(rows, hits > 0 && misses == 0, telling, digits);
    }

    /** A sheet adds up its cells before it rounds them for show, so each addend may be off by half a digit. */
    private static double tolerance(BigDecimal figure, long addends) {
        double size = Math.abs(figure.doubleValue());
        double rounding = (addends + 1) * Math.pow(10, -figure.scale()) / 2;
        return (addends == 0 ? rounding : Math.min(rounding, size / 100)) + 1e-9 + 1e-12 * size;
    }

    boolean hasFigure(Line row, int cell) {
        return figures(row)[2 * cell] != null || figures(row)[2 * cell + 1] != null;
    }

    /** Parses a row once, however many questions are asked about it. */
    private @Nullable BigDecimal[] figures(Line row) {
        if (row.number() != parsedLine) {
            parsedLine = row.number();
            parsed = new BigDecimal[largest.length];
            for (int i = 0; i < parsed.length; i += 2) {
                String text = row.cell(i / 2);
                Matcher clock = text.indexOf(':') < 0 ? null : CLOCK.matcher(text);
                if (clock != null && clock.matches()) {
                    long minutes = 60L * Integer.parseInt(clock.group(1)) + Integer.parseInt(clock.group(2));
                    parsed[i] = BigDecimal.valueOf(60 * minutes + Integer.parseInt(clock.group(3)));
                    parsed[i + 1] = parsed[i];
                    continue;
                }
                Numeral withPoint = Numeral.parse(text, '.');
                Numeral withComma = text.contains(".") || text.contains(",") ? Numeral.parse(text, ',') : withPoint;
                parsed[i] = withPoint == null ? null : withPoint.value();
                parsed[i + 1] = withComma == null ? null : withComma.value();
            }
        }
        return parsed;
    }
}
