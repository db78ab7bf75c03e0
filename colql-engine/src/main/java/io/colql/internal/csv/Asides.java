package io.colql.internal.csv;

import io.colql.internal.csv.Sums.Agreement;
import io.colql.internal.load.Moment;
import io.colql.internal.load.Times;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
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

    /** A labelled row that may be the total of those below it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Head(Line row, double[] sumsAfter) {}

    private final Line header;
    private final int width;
    private final Sums sums;
    private final boolean[] hasValues;
    private final boolean[] hasWords;
    private final boolean[] hasGaps;
    private final NavigableMap<Long, String> found = new TreeMap<>();
    private final Map<Line, String> footer = new LinkedHashMap<>();
    private @Nullable Line first;
    private @Nullable Head topHead;
    private @Nullable Head latestHead;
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
        boolean setOff = last.apart() && last.filled() < last.width();
        return setOff || last.cell(0).isEmpty() || last.has(Words::isLabel) || Words.noteSigns(last.lead()) > 0;
    }

    /** Takes the next row, and returns whether the verdict on those so far depends on the rows to come. */
    boolean add(Line row) {
        boolean labelled = row.has(Words::isLabel);
        String certain = anywhere(row, labelled);
        String likely = certain != null || first == null || footer.size() == MAX_FOOTER_ROWS ? null : inFooter(row);
        if (likely != null) {
            footer.put(row, likely);
        } else if (certain == null || certain.equals(TOTAL)) {
            footer.keySet().forEach(held -> addData(held, held.has(Words::isLabel)));
            footer.clear();
        }
        if (certain != null) {
            found.put(row.number(), certain);
            sums.endGroup();
        } else if (likely == null) {
            addData(row, labelled);
        }
        afterAside = certain != null || likely != null;
        return topHead != null || !footer.isEmpty();
    }

    /** Returns what each aside is, by line. */
    NavigableMap<Long, String> finish() {
        footer.forEach((row, kind) -> found.put(row.number(), kind));
        judge(latestHead);
        judge(topHead);
        if (first != null && isUnits(first)) {
            found.put(first.number(), "a row of units");
        }
        return found;
    }

    private void addData(Line row, boolean labelled) {
        boolean mayBeUnits = first == null && !row.has(Words::isValue);
        for (int cell = 0; cell < width; cell++) {
            String text = row.cell(cell);
            boolean value = sums.hasFigure(row, cell)
                    || (!hasWords[cell] && (Moment.parse(text, true) != null || Times.isInfinity(text)));
            hasValues[cell] |= value;
            hasGaps[cell] |= text.isEmpty();
            hasWords[cell] |= !mayBeUnits && !value && !text.isEmpty();
        }
        dataApart |= row.apart() && first != null && !afterAside;
        dataLikeNotes |= noteSigns(row) > 0;
        longestLead = Math.max(longestLead, row.lead().length());
        judge(labelled ? latestHead : null);
        sums.add(row);
        if (labelled) {
            // Where labels often turn out to be data, one of them would add up by chance.
            latestHead = ++labelledData <= found.size() + 2 ? new Head(row, sums.mark()) : null;
            topHead = first == null ? latestHead : topHead;
        }
        first = first == null ? row : first;
    }

    private void judge(@Nullable Head head) {
        if (head != null && !found.containsKey(head.row.number())) {
            Agreement sum = sums.compareSince(head.sumsAfter, head.row);
            if (sum.rows() > 1 && addsUp(head.row, sum)) {
                found.put(head.row.number(), TOTAL);
                sums.remove(head.row);
            }
        }
    }

    private @Nullable String anywhere(Line row, boolean labelled) {
        if (width > 1 && row.cells().equals(header.cells())) {
            return "the header again";
        } else if (width > 1 && row.lead().startsWith("---") && !row.has(text -> !text.matches("-+"))) {
            return "a ruled line";
        } else if (first != null && (labelled ? isLabelledTotal(row) : isUnlabelledTotal(row))) {
            return TOTAL;
        }
        return (isMisplaced(row) || !row.fits(header)) && isSparse(row) && noteSigns(row) > 0 ? NOTE : null;
    }

    private boolean isLabelledTotal(Line row) {
        // Some row of a long file is always near the mean, and Average may be its rating.
        boolean averages = Words.mentionsAverage(row.lead()) && (afterAside || isMisplaced(row) || hasNewGap(row));
        return sums.compare(row, averages).anyMatch(sum -> addsUp(row, sum))
                || (isMisplaced(row) && Words.isLabel(row.lead()) && (hasNewGap(row) || sums.isExceededBy(row)))
                || (Words.isBareLabel(row.lead()) && row.has(text -> text.startsWith("=")));
    }

    /** The label is missing, or unknown and out of place. */
    private boolean isUnlabelledTotal(Line row) {
        Predicate<Agreement> proof = sum -> sum.rows() > 1 && sum.telling() && sum.digits() > (sum.all() ? 0 : 2);
        return (isMisplaced(row) || anyColumn(cell -> isNewGap(row, cell) && (cell == 0 || !hasValues[cell])))
                && sums.compare(row, false).anyMatch(proof);
    }

    private @Nullable String inFooter(Line row) {
        String lead = row.lead();
        boolean apart = row.apart() && !dataApart;
        // With no other sign, the sums must agree in more digits than they would by chance.
        Predicate<Agreement> proof = sum -> sum.digits() >= (apart && sum.telling() ? 1 : sum.rows() > 2 ? 3 : 4);
        if (sums.compare(row, false).anyMatch(proof.and(sum -> sum.rows() > 1 && sum.all()))) {
            return TOTAL;
        }
        return isStatistic(row, lead, apart) ? TOTAL : isNote(row, lead, apart || afterAside) ? NOTE : null;
    }

    private boolean isStatistic(Line row, String lead, boolean apart) {
        boolean mean = Words.mentionsAverage(lead);
        boolean underTotal = afterAside && !row.apart() && (mean || !Words.isLabel(lead));
        boolean outdated = (apart || hasNewGap(row)) && Words.isLabel(lead) && sums.isExceededBy(row);
        boolean average = mean && labelledData == 0 && sums.compare(row, true).anyMatch(Agreement::all);
        return (underTotal || outdated || average) && Words.isBareLabel(lead);
    }

    private boolean isNote(Line row, String lead, boolean setOff) {
        boolean misplaced = isMisplaced(row);
        if (lead.isEmpty() || !(width > 1 || misplaced)) {
            return false;
        }
        boolean alone = row.filled() == 1;
        boolean alien = misplaced || !row.fits(header);
        boolean phrase = alien
                ? lead.contains(": ") || (alone && lead.matches("\\S+ \\S+ .*"))
                : alone && lead.length() > 2 * longestLead && lead.matches("\\p{Lu}\\S* \\p{Ll}+ .*");
        List<Boolean> signs = List.of(misplaced, phrase, setOff && !row.cell(0).isEmpty(), isSparse(row));
        int marks = Math.min(noteSigns(row), row.filled() > 2 ? 1 : 2);
        return Collections.frequency(signs, true) + marks >= 2 && !Words.isValue(lead);
    }

    /** Returns whether the figures bear out a label. Beside its sums, a row of totals may have a year or a price. */
    private boolean addsUp(Line row, Agreement sum) {
        if (sum.rows() > 1) {
            Stream<String> beforeFigures = row.cells().stream().takeWhile(text -> !Words.isValue(text));
            return sum.telling() || (sum.all() && beforeFigures.anyMatch(Words::isLabel));
        }
        // One row is its own sum, but two rows of data often have the same digit too.
        boolean notable = row.has(text -> Words.isBareLabel(text) || (text.length() > 1 && Words.isValue(text)));
        return sum.all() && (notable || hasNewGap(row) || !found.isEmpty());
    }

    private boolean isUnits(Line row) {
        IntPredicate unit = cell -> holdsValues(cell)
                && (Words.isName(row.cell(cell)) || row.cell(cell).equals("-"));
        return width > 1
                && anyColumn(unit)
                && !anyColumn(unit.negate().and(cell -> !row.cell(cell).isEmpty()));
    }

    private int noteSigns(Line row) {
        return dataLikeNotes ? 0 : Words.noteSigns(row.lead());
    }

    /** Returns whether the row starts with words in a column of numbers or dates. A code such as 04G belongs there. */
    private boolean isMisplaced(Line row) {
        String lead = row.lead();
        return holdsValues(row.cells().indexOf(lead))
                && (Words.isName(lead) || Words.noteSigns(lead) > 0 || (lead.contains(" ") && !Words.isValue(lead)));
    }

    private boolean isSparse(Line row) {
        return !row.fits(header) || (hasNewGap(row) && 2 * row.filled() <= width);
    }

    private boolean hasNewGap(Line row) {
        return anyColumn(cell -> isNewGap(row, cell));
    }

    /** Returns whether the row leaves out a cell that every row of data above it has. */
    private boolean isNewGap(Line row, int cell) {
        return !hasGaps[cell] && row.cell(cell).isEmpty();
    }

    private boolean holdsValues(int cell) {
        return cell < width && hasValues[cell] && !hasWords[cell];
    }

    private boolean anyColumn(IntPredicate test) {
        return IntStream.range(0, width).anyMatch(test);
    }
}
