package io.colql.internal.type;

import io.colql.internal.storage.CellSet;

/**
 * Where a literal falls among a column's cells.
 *
 * @param ceiling the smallest cell at or above it
 * @param floor the largest cell at or below it
 * @param beyond -1 if it is below every {@code long}, 1 if above, and otherwise 0
 */
public record Position(long ceiling, long floor, int beyond) {
    static final Position BELOW_ALL = new Position(Long.MIN_VALUE, Long.MIN_VALUE, -1);
    static final Position ABOVE_ALL = new Position(Long.MAX_VALUE, Long.MAX_VALUE, 1);

    static Position at(long cell) {
        return new Position(cell, cell, 0);
    }

    /** Returns the position between a cell and the next. */
    static Position after(long cell) {
        return cell == Long.MAX_VALUE ? ABOVE_ALL : new Position(cell + 1, cell, 0);
    }

    static Position beyond(int sign) {
        return sign < 0 ? BELOW_ALL : ABOVE_ALL;
    }

    boolean isExact() {
        return beyond == 0 && ceiling <= floor;
    }

    public CellSet equal() {
        return beyond == 0 ? CellSet.range(ceiling, floor) : CellSet.NONE;
    }

    public CellSet atLeast() {
        return beyond > 0 ? CellSet.NONE : CellSet.range(ceiling, Long.MAX_VALUE);
    }

    public CellSet atMost() {
        return beyond < 0 ? CellSet.NONE : CellSet.range(Long.MIN_VALUE, floor);
    }
}
