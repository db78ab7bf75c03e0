package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.load.LoadException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a pass over every row shows: each column's type and conventions. A convention comes from the user's setting,
 * else from the column's own cells, else from the other columns if they agree.
 */
final class Survey {
    private final CsvInput input;
    private final CsvSettings settings;
    private final char separator;
    private final List<String> names;
    private final List<ColumnProfile> columns;
    private final Set<Character> decimalSeparators = new HashSet<>();
    private final Set<Boolean> dateOrders = new HashSet<>();
    private final boolean someBareNumbers;

    Survey(CsvInput input, CsvSettings settings, char separator, List<String> names, List<ColumnProfile> columns) {
        this.input = input;
        this.settings = settings;
        this.separator = separator;
        this.names = names;
        this.columns = columns;
        for (ColumnProfile column : columns) {
            decimalSeparators.add(column.decimalSeparator());
            dateOrders.add(column.dayFirst());
        }
        decimalSeparators.remove(null);
        dateOrders.remove(null);
        someBareNumbers = columns.stream().anyMatch(column -> column.isNumeric() && column.someBare);
    }

    boolean isEmpty(int column) {
        return columns.get(column).empty;
    }

    /** Returns a type that holds every cell of the column. It is nullable, since the next file may have gaps. */
    ColumnType type(int column) {
        ColumnProfile profile = columns.get(column);
        String doubt = profile.doubt;
        try {
            if (profile.isNumeric()) {
                return numberType(column, profile).nullable();
            }
            return profile.otherType(doubt == null || !profile.isTemporal() || dayFirst(column, doubt))
                    .nullable();
        } catch (ColqlException e) {
            throw input.at(profile.doubtLine, e, null, names.get(column));
        }
    }

    private ColumnType numberType(int column, ColumnProfile profile) {
        String doubt = profile.doubt;
        Character known = settle(settings.decimalSeparator(), profile.decimalSeparator(), Set.of());
        char point = known != null ? known : doubt != null ? decimalSeparator(column, doubt, false) : '.';
        NumberProfile numbers = profile.numbers(point);
        // A writer that leaves numbers bare had a reason to quote these, and one that uses points means 1,2 as a list.
        boolean quotedAsText = someBareNumbers && !profile.someBare && !numbers.marked;
        boolean list = settings.decimalSeparator() == null && point == separator && decimalSeparators.contains('.');
        return numbers.possible && !quotedAsText && !list ? numbers.type() : ColumnType.STRING;
    }

    /** Returns the decimal separator of a column that has a cell such as 1,234, and may be declared as whole numbers. */
    char decimalSeparator(int column, String cell, boolean whole) {
        char mark = cell.contains(",") ? ',' : '.';
        Set<Character> evidence = new HashSet<>(decimalSeparators);
        // Few who write decimal commas also separate cells with commas.
        if (mark == '.' && (separator == ',' || separator == FileLayout.NO_SEPARATOR)) {
            evidence.add('.');
        }
        Character found =
                settle(settings.decimalSeparator(), columns.get(column).decimalSeparator(), evidence);
        if (found != null) {
            return found;
        }
        // Nobody who puts the month first, or a dollar or a pound in front, writes a decimal comma.
        boolean monthFirst = Boolean.FALSE.equals(settle(settings.dayFirst(), null, dateOrders))
                || columns.stream().anyMatch(other -> other.isTemporal() && other.someStartWithMonth);
        if (evidence.isEmpty() && (monthFirst || cell.matches("[-(]?[$£¥₹].*,.*"))) {
            return '.';
        }
        // 1,000 is whole either way, so there the file's separator has to agree.
        if (whole && (mark == separator || columns.get(column).numbers(mark).fractions)) {
            return mark == ',' ? '.' : ',';
        }
        throw ambiguous(cell, "may have a fraction or a thousands mark; set decimalSeparator to '.' or ','");
    }

    /** Returns whether the day comes first in a column that has a cell such as 03/04/2024. */
    boolean dayFirst(int column, String cell) {
        Boolean found = settle(settings.dayFirst(), columns.get(column).dayFirst(), dateOrders);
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

    private static ColqlException ambiguous(String cell, String advice) {
        return LoadException.ofCell(ErrorCode.INVALID_SOURCE, cell, advice);
    }
}
