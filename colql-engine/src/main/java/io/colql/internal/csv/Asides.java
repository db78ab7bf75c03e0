package io.colql.internal.csv;

import io.colql.internal.csv.Sums.Agreement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows below the header that are no data. One sign is never enough, since a company may be called Total and a
 * row may lack values. Weaker signs count only in the footer, where no row of data follows.
 */
final class Asides {
    private static final int MAX_FOOTER_ROWS = 100;
    private static final String TOTAL = "a row of totals";
    private static final String NOTE = "a note";

    private final Line header;
    private final int width;
    private final Sums sums;
    private final boolean[] hasValues;
    private final boolean[] hasWords;
    private final boolean[] hasGaps;
    private final NavigableMap<Long, String> found = new TreeMap<>();
    private final Map<Line, String> footer = new LinkedHashMap<>();

    /** Labelled rows that may be the total of what follows: the first row and the latest, with the sums after each. */
    private final Map<Line, double[]> heads = new LinkedHashMap<>();

    private @Nullable Line first;
    private @Nullable Line latestHead;
    private int labelledData;
    private int longestLead;
    private boolean afterAside;
    private boolean dataApart;
    private boolean dataLikeNotes;

    Asides(Line header) {
        this.header = header;
        this.width = header.width();
        this.sums = new Sums(width);
        this.hasValues = new boolean[width];
        this.hasWords = new boolean[width];
        this.hasGaps = new boolean[width];
    }

    /** Returns whether a file's last row is worth a search. A file with subtotals or notes ends in one. */
    static boolean isSuspect(Line last) {
        return (last.apart() && last.filled() < last.width())
                || last.cell(0).isEmpty()
                || isLabelled(last)
                || Words.noteSigns(last.lead()) > 0;
    }

    /** Takes the next row, and returns whether the verdict on those so far depends on the rows to come. */
    boolean add(Line row) {
        boolean labelled = isLabelled(row);
        String certain = anywhere(row, labelled);
        String likely = certain != null || first == null || footer.size() == MAX_FOOTER_ROWS ? null : inFooter(row);
        if (likely != null) {
            footer.put(row, likely);
        } else if (certain == null || certain.equals(TOTAL)) {
            footer.keySet().forEach(held -> addData(held, isLabelled(held)));
            footer.clear();
        }
        if (certain != null) {
            found.put(row.number(), certain);
            sums.endGroup();
        } else if (likely == null) {
            addData(row, labelled);
        }
        afterAside = certain != null || likely != null;
        return heads.containsKey(first) || !footer.isEmpty();
    }

    /** Returns what each aside is, by line. */
    NavigableMap<Long, String> finish() {
        footer.forEach((row, kind) -> found.put(row.number(), kind));
        judgeHead(labelledData <= found.size() + 2 ? latestHead : null);
        judgeHead(first);
        Line top = first;
        if (top != null
                && width > 1
                && top.filled() > 0
                && IntStream.range(0, width).allMatch(cell -> isUnit(top, cell))) {
            found.put(top.number(), "a row of units");
        }
        return found;
    }

    private void addData(Line row, boolean labelled) {
        boolean mayBeUnits = first == null && row.cells().stream().noneMatch(Words::isValue);
        for (int cell = 0; cell < width; cell++) {
            boolean value =
                    sums.hasFigure(row, cell) || (!hasWords[cell] && Moment.parse(row.cell(cell), true) != null);
            hasValues[cell] |= value;
            hasGaps[cell] |= row.cell(cell).isEmpty();
            hasWords[cell] |= !mayBeUnits && !value && !row.cell(cell).isEmpty();
        }
        dataApart |= row.apart() && first != null && !afterAside;
        dataLikeNotes |= noteSigns(row) > 0;
        longestLead = Math.max(longestLead, row.lead().length());
        first = first == null ? row : first;
        // Where labels often turn out to be data, one of them will add up by chance.
        if (labelled && labelledData++ <= found.size() + 2) {
            judgeHead(latestHead);
        }
        sums.add(row);
        if (labelled) {
            heads.keySet().retainAll(List.of(first));
            heads.put(row, sums.mark());
            latestHead = row;
        }
    }

    private void judgeHead(@Nullable Line head) {
        double[] mark = heads.get(head);
        if (head != null
                && mark != null
                && addsUp(head, sums.compareSince(mark, head))
                && sums.compareSince(mark, head).rows() > 1) {
            found.put(head.number(), TOTAL);
            heads.remove(head);
            sums.remove(head);
        }
    }

    private @Nullable String anywhere(Line row, boolean labelled) {
        if (width > 1 && row.cells().equals(header.cells())) {
            return "the header again";
        } else if (row.lead().startsWith("---")
                && row.filled() > 1
                && String.join("", row.cells()).chars().allMatch(c -> c == '-')) {
            return "a ruled line";
        } else if (first == null) {
            return null;
        }
        boolean misplaced = isMisplaced(row);
        if (labelled) {
            // Some row of a long file is always near the mean, and Average may be its rating.
            boolean averages = Words.mentionsAverage(row.lead()) && (afterAside || misplaced || hasNewGap(row));
            boolean outdated = misplaced && Words.isLabel(row.lead()) && (hasNewGap(row) || sums.isExceededBy(row));
            boolean formula =
                    Words.isBareLabel(row.lead()) && row.cells().stream().anyMatch(text -> text.startsWith("="));
            if (outdated || formula || sums.compare(row, averages).anyMatch(sum -> addsUp(row, sum))) {
                return TOTAL;
            }
        } else if (misplaced || newGaps(row).anyMatch(cell -> cell == 0 || !hasValues[cell])) {
            // The label is unknown, or missing.
            Stream<Agreement> telling = sums.compare(row, false).filter(sum -> sum.rows() > 1 && sum.telling());
            if (telling.anyMatch(sum -> sum.digits() > (sum.misses() == 0 ? 0 : 2))) {
                return TOTAL;
            }
        }
        return (misplaced || !row.fits(header)) && isSparse(row) && noteSigns(row) > 0 ? NOTE : null;
    }

    private @Nullable String inFooter(Line row) {
        String lead = row.lead();
        boolean apart = row.apart() && !dataApart;
        boolean statistic = afterAside
                && !row.apart()
                && Words.isBareLabel(lead)
                && (Words.mentionsAverage(lead) || !Words.isLabel(lead));
        boolean outdated =
                (apart || hasNewGap(row)) && Words.isBareLabel(lead) && isLabelled(row) && sums.isExceededBy(row);
        // With no other sign, the sums must agree in more digits than they would by chance.
        Stream<Agreement> exact = sums.compare(row, false).filter(sum -> sum.rows() > 1 && sum.misses() == 0);
        boolean average = labelledData == 0
                && Words.mentionsAverage(lead)
                && sums.compare(row, true).anyMatch(sum -> sum.rows() > 1 && sum.hits() > 0 && sum.misses() == 0);
        if (statistic
                || average
                || outdated
                || exact.anyMatch(sum -> sum.digits() >= (apart && sum.telling() ? 1 : sum.rows() > 2 ? 3 : 4))) {
            return TOTAL;
        }
        boolean misplaced = isMisplaced(row);
        boolean sentence =
                row.filled() == 1 && lead.length() > 2 * longestLead && lead.matches("\\p{Lu}\\S* \\p{Ll}+ .*");
        boolean phrase = sentence
                || ((misplaced || !row.fits(header))
                        && lead.matches(row.filled() == 1 ? "[^:]*: .*|\\S+ \\S+ .*" : "[^:]*: .*"));
        boolean setOff = (apart || afterAside) && !row.cell(0).isEmpty();
        long signs = Stream.of(misplaced, phrase, setOff, isSparse(row))
                .filter(sign -> sign)
                .count();
        boolean words = !lead.isEmpty() && !Words.isValue(lead) && (width > 1 || misplaced);
        return words && signs + Math.min(noteSigns(row), row.filled() > 2 ? 1 : 2) >= 2 ? NOTE : null;
    }

    /** Returns whether the figures bear out a label. Beside its sums, a row of totals may have a year or a price. */
    private boolean addsUp(Line row, Agreement sum) {
        if (sum.rows() > 1) {
            return sum.telling() || (sum.hits() > 0 && sum.misses() == 0 && !Words.isValue(row.lead()));
        }
        // One row is its own sum, but two rows of data often have the same digit too.
        boolean notable = hasNewGap(row)
                || !found.isEmpty()
                || row.cells().stream()
                        .anyMatch(text -> Words.isBareLabel(text) || (text.length() > 1 && Words.isValue(text)));
        return notable && sum.hits() > 0 && sum.misses() == 0;
    }

    private static boolean isLabelled(Line row) {
        return row.cells().stream().anyMatch(Words::isLabel);
    }

    private boolean isUnit(Line row, int cell) {
        String text = row.cell(cell);
        return text.isEmpty() || (hasValues[cell] && !hasWords[cell] && (Words.isName(text) || text.equals("-")));
    }

    private int noteSigns(Line row) {
        return dataLikeNotes ? 0 : Words.noteSigns(row.lead());
    }

    private boolean isMisplaced(Line row) {
        return isMisplaced(row, Math.max(0, row.cells().indexOf(row.lead())));
    }

    /** Returns whether words stand in a column of numbers or dates. A code such as 04G belongs there. */
    private boolean isMisplaced(Line row, int cell) {
        String text = row.cell(cell);
        return cell < width
                && hasValues[cell]
                && !hasWords[cell]
                && !Words.isValue(text)
                && (Words.isName(text) || text.contains(" ") || Words.noteSigns(text) > 0);
    }

    /** Returns whether the row leaves out a cell that every row of data above it has. */
    private boolean hasNewGap(Line row) {
        return newGaps(row).findAny().isPresent();
    }

    private IntStream newGaps(Line row) {
        return IntStream.range(0, width)
                .filter(cell -> !hasGaps[cell] && row.cell(cell).isEmpty());
    }

    private boolean isSparse(Line row) {
        return !row.fits(header) || (hasNewGap(row) && 2 * row.filled() <= width);
    }
}
