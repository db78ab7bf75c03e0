package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.compute.Numbers;
import io.colql.internal.compute.Ordering;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.util.Allowance;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.nio.charset.StandardCharsets;

/** Turns an operand's cells into the keys that the same values have in an operand of another table. */
interface KeyTranslation {
    /** Replaces a cell with its key, or returns false if the column cannot have that value. */
    boolean translate(long[] tuple, int part);

    /** Returns whether each cell is its own key. */
    default boolean keepsCells() {
        return false;
    }

    static boolean isPossible(ColumnType from, ColumnType to) {
        boolean floating = Numbers.isFloating(from) || Numbers.isFloating(to);
        return floating ? from.kind() == to.kind() : Ordering.areComparable(from, to);
    }

    static KeyTranslation of(
            Operand operand, CellSource cells, Operand column, CellSource target, Allowance allowance) {
        ColumnType from = operand.type();
        if (cells.isInterned()
                || target.isInterned()
                || !from.values().equals(column.type().values())) {
            return new ByValue(operand, cells, column, target, allowance);
        }
        int digits = column.type().scale() - from.scale();
        return new ByScale(cells, Numbers.powerOfTen(Math.max(digits, 0)), Numbers.powerOfTen(Math.max(-digits, 0)));
    }

    /** For numbers and times, whose columns may keep different numbers of digits. */
    record ByScale(CellSource cells, long factor, long divisor) implements KeyTranslation {
        @Override
        public boolean translate(long[] tuple, int part) {
            long cell = cells.keyOf(tuple[part]);
            tuple[part] = divisor == 1 ? cell * factor : cell / divisor;
            return divisor == 1 ? Numbers.productFits(cell, factor) : cell % divisor == 0;
        }

        @Override
        public boolean keepsCells() {
            return factor == divisor && cells.encoding() != Encoding.FLOATING;
        }
    }

    /** For codes, which differ from table to table. It remembers them, once enough were asked for to pay for the room. */
    final class ByValue implements KeyTranslation {
        private static final int CODES_PER_SEARCH = 256;

        private final Operand operand;
        private final CellSource cells;
        private final Operand column;
        private final CellSource target;
        private final int codes;
        private final boolean remembers;

        // Threads race on these two. At worst a code is searched for again.
        private long searches;

        /** By code, its key plus two: 1 if it has none, and 0 if that is not known yet. */
        private int[] known = IntArrays.EMPTY_ARRAY;

        ByValue(Operand operand, CellSource cells, Operand column, CellSource target, Allowance allowance) {
            this.operand = operand;
            this.cells = cells;
            this.column = column;
            this.target = target;
            this.codes = cells.isInterned()
                    ? cells.pool().size()
                    : operand.type().values().size();
            this.remembers = allowance.grants((long) Integer.BYTES * codes);
        }

        @Override
        public boolean translate(long[] tuple, int part) {
            int code = (int) tuple[part];
            int[] memo = known;
            if (memo.length == 0 && remembers && ++searches * CODES_PER_SEARCH > codes) {
                memo = new int[codes];
                known = memo;
            }
            int entry = memo.length == 0 ? 0 : memo[code];
            if (entry == 0) {
                entry = search(code) + 2;
                if (memo.length > 0) {
                    memo[code] = entry;
                }
            }
            tuple[part] = entry - 2L;
            return entry > 1;
        }

        private int search(int code) {
            if (cells.isInterned()) {
                return target.isInterned()
                        ? target.pool().find(cells.pool().value(code))
                        : column.type().values().indexOf(cells.pool().text(code));
            }
            String name = operand.type().values().get(code);
            return target.isInterned()
                    ? target.pool().find(name.getBytes(StandardCharsets.UTF_8))
                    : column.type().values().indexOf(name);
        }
    }
}
