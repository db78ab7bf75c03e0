package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.load.Load;
import io.colql.internal.load.Progress;
import io.colql.internal.util.Messages;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a pass over every row shows: each column's type and conventions. A convention comes from the user's setting,
 * else from the column's own cells, else from the other columns if they agree.
 */
final class Survey {
    private static final List<String> TOTALS = List.of("total", "totals", "total:", "grand total");

    private final CsvInput input;
    private final CsvSettings settings;
    private final FileLayout layout;
    private final List<String> names;
    private final ColumnProfile[] columns;
    private final Set<Character> decimalSeparators = new HashSet<>();
    private final Set<Boolean> dateOrders = new HashSet<>();
    private final boolean someBareNumbers;
    private long totalsLine;

    /** Reads the rest of the cursor. */
    Survey(CsvInput input, CsvSettings settings, FileLayout layout, CsvCursor cursor) {
        this.input = input;
        this.settings = settings;
        this.layout = layout;
        this.names = cursor.names();
        this.columns = new ColumnProfile[names.size()];
        NumberScanner number = new NumberScanner();
        TimeScanner time = settings.newTimeScanner();
        Arrays.setAll(columns, column -> new ColumnProfile(number, time));

        NullValues nullValues = new NullValues(settings.nullValues());
        Progress progress = Progress.silent(input.name());
        while (cursor.next()) {
            addRow(cursor.cells(), nullValues);
            totalsLine = progress.rows() > 0 && isTotals(cursor.cells())
                    ? cursor.cells().line()
                    : 0;
            progress.countRow();
        }
        for (ColumnProfile column : columns) {
            decimalSeparators.add(ownDecimalSeparator(column));
            dateOrders.add(ownDayFirst(column));
        }
        decimalSeparators.remove(null);
        dateOrders.remove(null);
        someBareNumbers = Arrays.stream(columns).anyMatch(column -> column.isNumeric() && column.hasBareCells());
    }

    private void addRow(Cells cells, NullValues nullValues) {
        for (int cell = 0; cell < columns.length; cell++) {
            boolean integer = cells.integer(cell) != PlainIntegers.NONE && !nullValues.includesInteger();
            if (integer || (!columns[cell].isText() && !nullValues.match(cells, cell))) {
                columns[cell].add(cells, cell);
            }
        }
    }

    private boolean isTotals(Cells cells) {
        boolean labelled = false;
        for (int i = 0; i < TOTALS.size(); i++) {
            labelled |= Words.equalsIgnoreCase(cells.chars(), cells.start(0), cells.end(0), TOTALS.get(i));
        }
        for (int cell = 1; labelled && cell < columns.length; cell++) {
            if (cells.isBlank(cell) && !columns[cell].isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a last row of totals, which would double every sum. */
    void checkNoTotals() {
        if (totalsLine > 0) {
            throw input.invalid(
                    totalsLine, "this looks like a row of totals; remove it, or declare the columns to load it");
        }
    }

    boolean isEmpty(int column) {
        return columns[column].isEmpty();
    }

    /** Returns a type that holds every cell of the column. It is nullable, since the next file may have gaps. */
    ColumnType type(int column) {
        ColumnProfile profile = columns[column];
        try {
            if (profile.isNumeric()) {
                return numberType(column).nullable();
            }
            return (profile.isTemporal() ? timeType(column) : profile.wordType()).nullable();
        } catch (ColqlException e) {
            throw Load.located(e, input.place(profile.doubtLine()), null, names.get(column));
        }
    }

    private ColumnType timeType(int column) {
        String doubt = columns[column].doubt();
        TimeProfile times = columns[column].times();
        return times.isPossible(doubt == null || dayFirst(column, doubt)) ? times.type() : ColumnType.STRING;
    }

    private ColumnType numberType(int column) {
        ColumnProfile profile = columns[column];
        String doubt = profile.doubt();
        Character known = settle(settings.decimalSeparator(), ownDecimalSeparator(profile), Set.of());
        char point = known != null ? known : doubt != null ? decimalSeparator(column, doubt) : '.';
        NumberProfile numbers = profile.numbers(point);
        // A writer that leaves numbers bare had a reason to quote these, and one that uses points means 1,2 as a list.
        boolean quotedAsText = someBareNumbers && !profile.hasBareCells() && !numbers.isMarked();
        boolean list =
                settings.decimalSeparator() == null && point == layout.separator() && decimalSeparators.contains('.');
        return numbers.isPossible() && !quotedAsText && !list ? numbers.type() : ColumnType.STRING;
    }

    /** Returns the decimal separator of a column that has a cell such as 1,234. */
    char decimalSeparator(int column, String cell) {
        Set<Character> evidence = new HashSet<>(decimalSeparators);
        // Few who write decimal commas also separate cells with commas.
        if (cell.contains(".") && (layout.separator() == ',' || layout.separator() == FileLayout.NO_SEPARATOR)) {
            evidence.add('.');
        }
        Character found = settle(settings.decimalSeparator(), ownDecimalSeparator(columns[column]), evidence);
        if (found == null) {
            throw ambiguous(cell, "may have a fraction or a thousands mark; set decimalSeparator to '.' or ','");
        }
        return found;
    }

    /** Returns whether the day comes first in a column that has a cell such as 03/04/2024. */
    boolean dayFirst(int column, String cell) {
        Boolean found = settle(settings.dayFirst(), ownDayFirst(columns[column]), dateOrders);
        if (found == null) {
            throw ambiguous(cell, "may start with the day or the month; set dateOrder to DAY_FIRST or MONTH_FIRST");
        }
        return found;
    }

    private static <V> @Nullable V settle(@Nullable V setting, @Nullable V own, Set<V> others) {
        if (setting != null || own != null) {
            return setting != null ? setting : own;
        }
        return others.size() == 1 ? others.iterator().next() : null;
    }

    private static @Nullable Character ownDecimalSeparator(ColumnProfile column) {
        boolean point = column.numbers('.').isPossible();
        if (point == column.numbers(',').isPossible()) {
            return null;
        }
        return point ? '.' : ',';
    }

    private static @Nullable Boolean ownDayFirst(ColumnProfile column) {
        boolean dayFirst = column.times().isPossible(true);
        return dayFirst == column.times().isPossible(false) ? null : dayFirst;
    }

    private static ColqlException ambiguous(String cell, String advice) {
        return new ColqlException(ErrorCode.INVALID_SOURCE, Messages.describe(cell) + " " + advice);
    }
}
