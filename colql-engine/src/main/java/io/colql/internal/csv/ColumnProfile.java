package io.colql.internal.csv;

import io.colql.ColumnType;
import org.jspecify.annotations.Nullable;

/** Everything that one column's cells could still be. Each cell that is not null rules some of it out. */
final class ColumnProfile {
    private final NumberScanner number;
    private final TimeScanner time;
    private final NumberProfile withPoint = new NumberProfile('.');
    private final NumberProfile withComma = new NumberProfile(',');
    private final TimeProfile times = new TimeProfile();
    private boolean empty = true;
    private boolean text;
    private boolean someBare;
    private boolean uuids = true;
    private boolean booleans = true;
    private int booleanWords;
    private long smallestPlain = Long.MAX_VALUE;
    private long largestPlain = Long.MIN_VALUE;
    private @Nullable String doubt;
    private long doubtLine;

    ColumnProfile(NumberScanner number, TimeScanner time) {
        this.number = number;
        this.time = time;
    }

    /** Returns whether no further cell can change anything. */
    boolean isText() {
        return text;
    }

    boolean isEmpty() {
        return empty;
    }

    boolean isNumeric() {
        return !empty && (withPoint.isPossible() || withComma.isPossible());
    }

    boolean isTemporal() {
        return !empty && times.isPossible();
    }

    /** Returns whether a cell came without quotes. */
    boolean hasBareCells() {
        return someBare;
    }

    NumberProfile numbers(char point) {
        return point == '.' ? withPoint : withComma;
    }

    TimeProfile times() {
        return times;
    }

    /** Returns the first cell whose two readings differ. */
    @Nullable
    String doubt() {
        return doubt;
    }

    long doubtLine() {
        return doubtLine;
    }

    /** Returns the type of a column that is neither numeric nor temporal. */
    ColumnType wordType() {
        if (!empty && booleans && Words.proveBoolean(booleanWords)) {
            return ColumnType.BOOLEAN;
        }
        return !empty && uuids ? ColumnType.UUID : ColumnType.STRING;
    }

    void add(Cells cells, int cell) {
        someBare |= !cells.isQuoted(cell);
        long plain = cells.integer(cell);
        if (plain == PlainIntegers.NONE) {
            empty = false;
            addOther(cells, cell);
        } else if (plain < smallestPlain || plain > largestPlain) {
            addPlain(plain);
        }
    }

    private void addPlain(long plain) {
        empty = false;
        smallestPlain = Math.min(smallestPlain, plain);
        largestPlain = Math.max(largestPlain, plain);
        withPoint.add(plain);
        withComma.add(plain);
        times.ruleOut();
        booleans = false;
        uuids = false;
    }

    private void addOther(Cells cells, int cell) {
        char[] chars = cells.chars();
        int from = cells.start(cell);
        int to = cells.end(cell);
        withPoint.add(number, chars, from, to);
        withComma.add(number, chars, from, to);
        boolean twoReadings = withPoint.isPossible() && withComma.isPossible() && withPoint.isMarked();
        if (!isNumeric() && times.isPossible() && time.scan(chars, from, to)) {
            times.add(time);
            twoReadings = time.epochDay(true) != time.epochDay(false);
        } else {
            times.ruleOut();
        }
        if (twoReadings && doubt == null) {
            doubt = cells.text(cell);
            doubtLine = cells.line();
        }
        if (booleans) {
            int word = Words.booleanWord(chars, from, to);
            booleans = word != Words.NOT_BOOLEAN;
            booleanWords |= booleans ? 1 << word : 0;
        }
        uuids = uuids && Words.isUuid(chars, from, to);
        text = !isNumeric() && !isTemporal() && !booleans && !uuids;
    }
}
