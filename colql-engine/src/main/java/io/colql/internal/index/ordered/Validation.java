package io.colql.internal.index.ordered;

import io.colql.internal.index.MalformedBuildException;
import io.colql.internal.util.Hashing;

/**
 * Checks that a sort's output is every live row once, in order. Reading each row's lead from the store would cost a
 * cache miss a row, which is more than the sort did; so each sort offers a cheaper proof, built from these parts.
 */
final class Validation {
    private Validation() {}

    /** Checks the length, and that the end of the output is the null rows. */
    static void checkLengthAndNulls(SortOutput output) {
        int[] rows = output.rows;
        if (rows.length != output.length) {
            throw new MalformedBuildException("The build has " + rows.length + " rows, not " + output.length);
        }
        for (int position = output.nonNull; position < rows.length; position++) {
            int row = rowAt(output, position);
            require(output.store.isLive(row) && output.keys.isNull(row), position);
            require(position == output.nonNull || output.keys.order().compare(rows[position - 1], row) < 0, position);
        }
    }

    /** Returns the row at a position, if the store has such an id. */
    static int rowAt(SortOutput output, int position) {
        int row = output.rows[position];
        require(row >= 0 && row < output.store.rowLimit(), position);
        return row;
    }

    /** Returns a number whose sum over some pairs tells them from any other pairs, whatever their order. */
    static long fingerprint(long lead, int row) {
        return Hashing.of(lead + row * 0x9E37_79B9_7F4A_7C15L);
    }

    static void require(boolean sound, int position) {
        if (!sound) {
            throw new MalformedBuildException("The build has a row out of place at position " + position);
        }
    }
}
