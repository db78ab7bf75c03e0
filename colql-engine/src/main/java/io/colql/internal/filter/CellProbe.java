package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import it.unimi.dsi.fastutil.HashCommon;

/** Tests cells one by one against a set of many ranges, faster than a search of the set would. */
abstract class CellProbe {
    private static final int BITS_PER_RANGE = 256;
    private static final int MIN_BITS = 1 << 18;
    private static final int MAX_BITS = 1 << 28;

    final long invert;

    private CellProbe(boolean inverted) {
        this.invert = inverted ? -1 : 0;
    }

    static CellProbe of(CellSet cells) {
        boolean unbounded = cells.contains(Long.MIN_VALUE) && cells.contains(Long.MAX_VALUE);
        CellSet set = unbounded ? cells.complement() : cells;
        long budget = Math.min(MAX_BITS, MIN_BITS + (long) set.ranges() * BITS_PER_RANGE);
        long span = set.last(set.ranges() - 1) - set.first(0);
        if (span >= 0 && span < budget) {
            return Bitmap.of(set, (int) span, unbounded);
        }
        long size = 0;
        for (int range = 0; range < set.ranges() && size < budget; range++) {
            long length = set.last(range) - set.first(range);
            size += length < 0 || length > budget ? budget : length + 1;
        }
        return size * 16 < budget ? new Screened(set, (int) budget, unbounded) : new Searched(set, unbounded);
    }

    /** Returns a probe of a bit for each cell from 0. It takes over the array, whose length is a power of two. */
    static CellProbe over(long[] bits) {
        return over(bits, 0, (long) bits.length * Long.SIZE - 1);
    }

    /** Returns the same for the cells from {@code low} to {@code span} above it. */
    static CellProbe over(long[] bits, long low, long span) {
        return new Bitmap(bits, low, span, false);
    }

    /** Returns 1 if the cell is in the set, and otherwise 0. */
    abstract long test(long cell);

    /** Returns the answers for 64 cells. Each kind has its own copy of this loop, so that its test is inlined. */
    abstract long testGroup(long[] cells, int first);

    /** Clears those of the mask's {@code count} rows that are not in the set. */
    final void narrow(Page page, int count, long[] mask) {
        if (count * 3 > page.capacity()) {
            narrowDense(page, mask);
        } else {
            int[] offsets = Scratch.offsetsOf(mask);
            for (int i = 0; i < count; i++) {
                mask[offsets[i] >>> 6] &= ~((~(test(page.cell(offsets[i])) ^ invert) & 1) << offsets[i]);
            }
        }
    }

    void narrowDense(Page page, long[] mask) {
        long[] cells = Scratch.words();
        page.readAll(cells);
        for (int group = 0; group < page.capacity() / Long.SIZE; group++) {
            mask[group] &= testGroup(cells, group * Long.SIZE) ^ invert;
        }
    }

    /** A bit for each cell from the set's first to its last. */
    private static final class Bitmap extends CellProbe {
        private final long low;
        private final long span;
        private final long[] bits;

        Bitmap(long[] bits, long low, long span, boolean inverted) {
            super(inverted);
            this.bits = bits;
            this.low = low;
            this.span = span;
        }

        static Bitmap of(CellSet set, int span, boolean inverted) {
            long low = set.first(0);
            long[] bits = new long[HashCommon.nextPowerOfTwo(Layout.unitsFor(span + span / 8 + 1L, Long.SIZE))];
            for (int range = 0; range < set.ranges(); range++) {
                for (int bit = (int) (set.first(range) - low); bit <= (int) (set.last(range) - low); bit++) {
                    Masks.set(bits, bit);
                }
            }
            return new Bitmap(bits, low, span, inverted);
        }

        /**
         * Codes mostly take 16 or 32 bits, and are looked up without being unpacked. Nor need they be checked against
         * the span, if all that lie outside it wrap around to the clear bits past its end.
         */
        @Override
        void narrowDense(Page page, long[] mask) {
            long size = (long) bits.length * Long.SIZE;
            boolean wraps = page.step() == 1
                    && Long.compareUnsigned(page.max() - low, size) < 0
                    && Long.compareUnsigned(low + span - page.min(), size) < 0;
            if (wraps && page.width() == 16) {
                narrow16(page.words(), (int) (page.base() - low), mask);
            } else if (wraps && page.width() == 32) {
                narrow32(page.words(), (int) (page.base() - low), mask);
            } else {
                super.narrowDense(page, mask);
            }
        }

        private void narrow16(long[] words, int origin, long[] mask) {
            for (int first = 0; first < words.length; first += 16) {
                long found = 0;
                for (int i = 15; i >= 0; i--) {
                    long word = words[first + i];
                    found = 2 * found
                            + (bit(origin + (char) word)
                                    | bit(origin + (char) (word >>> 16)) << 16
                                    | bit(origin + (char) (word >>> 32)) << 32
                                    | bit(origin + (char) (word >>> 48)) << 48);
                }
                mask[first / 16] &= found ^ invert;
            }
        }

        private void narrow32(long[] words, int origin, long[] mask) {
            for (int first = 0; first < words.length; first += 32) {
                long found = 0;
                for (int i = 31; i >= 0; i--) {
                    long word = words[first + i];
                    found = 2 * found + (bit(origin + (int) word) | bit(origin + (int) (word >>> 32)) << 32);
                }
                mask[first / 32] &= found ^ invert;
            }
        }

        private long bit(int index) {
            return bits[index >>> 6 & (bits.length - 1)] >>> index & 1;
        }

        @Override
        long test(long cell) {
            long bit = cell - low;
            long within = ~(bit | (span - bit)) >>> 63;
            return bits[(int) (bit >>> 6) & (bits.length - 1)] >>> bit & within;
        }

        @Override
        long testGroup(long[] cells, int first) {
            long found = 0;
            for (int row = Long.SIZE - 1; row >= 0; row--) {
                found = 2 * found + test(cells[first + row]);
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
        long test(long cell) {
            return Masks.get(bits, bitOf(cell)) && set.contains(cell) ? 1 : 0;
        }

        @Override
        long testGroup(long[] cells, int first) {
            long found = 0;
            for (int row = 0; row < Long.SIZE; row++) {
                found |= test(cells[first + row]) << row;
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
        long test(long cell) {
            return set.contains(cell) ? 1 : 0;
        }

        @Override
        long testGroup(long[] cells, int first) {
            long found = 0;
            for (int row = 0; row < Long.SIZE; row++) {
                found |= test(cells[first + row]) << row;
            }
            return found;
        }
    }
}
