package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;

/** Tests cells one by one against a set of many ranges, faster than a search of the set would. Immutable. */
abstract class CellProbe {
    private static final int BITS_PER_RANGE = 256;
    private static final int MIN_BITS = 1 << 18;
    private static final int MAX_BITS = 1 << 28;

    static CellProbe of(CellSet cells) {
        boolean unbounded = cells.contains(Long.MIN_VALUE) && cells.contains(Long.MAX_VALUE);
        CellSet set = unbounded ? cells.complement() : cells;
        long budget = Math.min(MAX_BITS, MIN_BITS + (long) set.ranges() * BITS_PER_RANGE);
        long span = set.last(set.ranges() - 1) - set.first(0);
        if (span >= 0 && span < budget) {
            return new Bitmap(set, (int) span + 1, unbounded);
        }
        long size = 0;
        for (int range = 0; range < set.ranges() && size < budget; range++) {
            long length = set.last(range) - set.first(range);
            size += length < 0 || length > budget ? budget : length + 1;
        }
        return size * 16 < budget ? new Screened(set, (int) budget, unbounded) : new Searched(set, unbounded);
    }

    private final long invert;

    private CellProbe(boolean inverted) {
        this.invert = inverted ? -1 : 0;
    }

    /** Returns which of a group's rows are in the set. */
    abstract long matches(Page page, int firstOffset, long rows);

    final void narrow(Page page, long[] mask) {
        for (int group = 0; group < mask.length; group++) {
            mask[group] &= matches(page, group * Long.SIZE, mask[group]) ^ invert;
        }
    }

    /** A bit for each cell from the set's first to its last. */
    private static final class Bitmap extends CellProbe {
        private final long first;
        private final long last;
        private final long[] bits;

        Bitmap(CellSet set, int size, boolean inverted) {
            super(inverted);
            this.first = set.first(0);
            this.last = first + size - 1;
            this.bits = Masks.withCapacity(size);
            for (int range = 0; range < set.ranges(); range++) {
                for (int bit = (int) (set.first(range) - first); bit <= (int) (set.last(range) - first); bit++) {
                    Masks.set(bits, bit);
                }
            }
        }

        @Override
        long matches(Page page, int firstOffset, long rows) {
            long found = 0;
            for (; rows != 0; rows &= rows - 1) {
                int row = Long.numberOfTrailingZeros(rows);
                long bit = page.cell(firstOffset + row) - first;
                // All ones within the bitmap and zero outside it, without a branch that the data would decide.
                long within = ~(bit | (last - first - bit)) >> 63;
                found |= (bits[(int) (bit & within) >>> 6] >>> bit & within & 1) << row;
            }
            return found;
        }
    }

    /** A hashed bit for each of a few scattered cells, which rules out most others before a search. */
    private static final class Screened extends CellProbe {
        private final CellSet set;
        private final int shift;
        private final long[] bits;

        Screened(CellSet set, int size, boolean inverted) {
            super(inverted);
            this.set = set;
            this.shift = Long.numberOfLeadingZeros(size) + 1;
            this.bits = Masks.withCapacity(Integer.highestOneBit(size));
            for (int range = 0; range < set.ranges(); range++) {
                for (long step = set.last(range) - set.first(range); step >= 0; step--) {
                    Masks.set(bits, bitOf(set.first(range) + step));
                }
            }
        }

        private int bitOf(long cell) {
            return (int) ((cell * 0x9E37_79B9_7F4A_7C15L) >>> shift);
        }

        @Override
        long matches(Page page, int firstOffset, long rows) {
            long found = 0;
            for (; rows != 0; rows &= rows - 1) {
                long cell = page.cell(firstOffset + Long.numberOfTrailingZeros(rows));
                if (Masks.get(bits, bitOf(cell)) && set.contains(cell)) {
                    found |= rows & -rows;
                }
            }
            return found;
        }
    }

    /** A binary search, for wide ranges. */
    private static final class Searched extends CellProbe {
        private final CellSet set;

        Searched(CellSet set, boolean inverted) {
            super(inverted);
            this.set = set;
        }

        @Override
        long matches(Page page, int firstOffset, long rows) {
            long found = 0;
            for (; rows != 0; rows &= rows - 1) {
                if (set.contains(page.cell(firstOffset + Long.numberOfTrailingZeros(rows)))) {
                    found |= rows & -rows;
                }
            }
            return found;
        }
    }
}
