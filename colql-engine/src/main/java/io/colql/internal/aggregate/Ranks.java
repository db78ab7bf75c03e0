package io.colql.internal.aggregate;

import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Frame;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** Reads each row's rank in an order. A lower rank sorts first, and rows of equal rank must still be compared. */
final class Ranks {
    private final CellOrder order;
    private long[] ranks = LongArrays.EMPTY_ARRAY;

    Ranks(CellOrder order) {
        this.order = order;
    }

    static boolean canRank(CellOrder order) {
        return order.collation() == Collation.KEYS;
    }

    /** Returns the ranks in a buffer that the next call reuses. */
    long[] of(Frame frame) {
        CellSource source = order.cells();
        CellVector vector = frame.read(source);
        long[] cells = vector.cells();
        ranks = LongArrays.grow(ranks, frame.size(), 0);
        long[] out = ranks;
        long flip = order.direction().descending() ? -1 : 0;
        for (int i = 0, end = frame.size(); i < end; i++) {
            out[i] = source.keyOf(cells[i]) ^ flip;
        }
        long ofNull = order.direction().nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        for (int word = 0; vector.hasNulls() && word < vector.nullWords(); word++) {
            for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                out[word * Long.SIZE + Long.numberOfTrailingZeros(rest)] = ofNull;
            }
        }
        return out;
    }
}
