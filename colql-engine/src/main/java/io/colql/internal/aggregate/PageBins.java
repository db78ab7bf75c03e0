package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * The kernel that groups one page whose keys have at most 256 combinations there, as most have. Each row's combination, its
 * <b>bin</b>, is a byte and the index into an array of totals. Only the totals are then mapped to groups, which saves a
 * pass over the rows.
 */
final class PageBins {
    static final int BINS = 256;

    /** How many bins selected rows may use if the page also has other rows. */
    static final int UNSPARED_BINS = BINS - 8;

    private static final long ONES = 0x0101_0101_0101_0101L;

    /** The last eight bins, one for each row of a word: with a single one, each addition would wait for the one before. */
    private static final long SPARE_BINS = 0xFFFE_FDFC_FBFA_F9F8L;

    private static final long FIRST_BINS = 0x0706_0504_0302_0100L;

    /** The bins, eight consecutive rows to a word. */
    private final long[] rows = new long[Layout.PAGE_ROWS / 8];

    /** Likewise, a byte of ones for each row that is selected. */
    private final long[] selected = new long[rows.length];

    private final long[] counts = new long[BINS];
    private final int[] groups = new int[BINS];
    private int size;
    private boolean counted;

    /**
     * Begins with all rows of a batch in one group. The page's other rows go to spare bins, whose totals nobody reads.
     *
     * @param spreads whether a group has eight bins, which its rows take in turn
     */
    void begin(Batch batch, boolean spreads) {
        size = spreads ? 8 : 1;
        counted = false;
        Arrays.fill(groups, 0, size, 0);
        long bins = spreads ? FIRST_BINS : 0;
        if (batch.isWholePage()) {
            Arrays.fill(selected, -1);
            Arrays.fill(rows, bins);
            return;
        }
        long[] mask = batch.mask();
        for (int i = 0; i < rows.length; i++) {
            long bits = mask[i >>> 3] >>> (8 * i) & 0xFF;
            // Each byte picks its own bit out of a copy of all eight, and is then filled with it.
            selected[i] = (((bits * ONES & 0x8040_2010_0804_0201L) + 0x7F * ONES) >>> 7 & ONES) * 0xFF;
            rows[i] = (bins & selected[i]) | (SPARE_BINS & ~selected[i]);
        }
    }

    /**
     * Splits each bin by one more key, eight rows at a time.
     *
     * @param bytes each row's value of the key, from {@code lowest} on
     * @param digits what each of so many values adds to a row's group
     */
    void split(long[] bytes, int lowest, int values, IntUnaryOperator digits) {
        long origin = lowest * ONES;
        long weight = size;
        for (int i = 0; i < rows.length; i++) {
            rows[i] += ((bytes[i] & selected[i]) - (origin & selected[i])) * weight;
        }
        for (int value = values - 1; value >= 0; value--) {
            int digit = digits.applyAsInt(value);
            for (int bin = 0; bin < size; bin++) {
                groups[value * size + bin] = groups[bin] + digit;
            }
        }
        size *= values;
    }

    /** Returns the number of bins that a selected row may have. */
    int size() {
        return size;
    }

    int group(int bin) {
        return groups[bin];
    }

    /** Returns the bin of one of the page's rows. */
    int binOf(int offset) {
        return Page.byteAt(rows, offset);
    }

    /** Returns how many rows have a bin, once they are {@linkplain #count() counted}. */
    long count(int bin) {
        return counts[bin];
    }

    /** Counts each bin's rows, unless a pass that adds has done so on the way. */
    void count() {
        if (counted) {
            return;
        }
        beginCounting();
        for (long eight : rows) {
            for (int i = 0; i < 8; i++) {
                counts[(int) (eight >>> (8 * i)) & 0xFF]++;
            }
        }
    }

    /** A pass that adds each row's cell to one of {@link #BINS} sums. Masking by an array's length spares a check of its bounds. */
    void add(long[] cells, long[] sums) {
        if (counted) {
            addOnly(cells, sums);
            return;
        }
        beginCounting();
        for (int row = 0; row < Layout.PAGE_ROWS; row += 8) {
            long eight = rows[row >>> 3];
            for (int i = 0; i < 8; i++) {
                int bins = (int) (eight >>> (8 * i));
                long cell = cells[row + i];
                counts[bins & (counts.length - 1)]++;
                sums[bins & (sums.length - 1)] += cell;
            }
        }
    }

    private void addOnly(long[] cells, long[] sums) {
        for (int row = 0; row < Layout.PAGE_ROWS; row += 8) {
            long eight = rows[row >>> 3];
            for (int i = 0; i < 8; i++) {
                sums[(int) (eight >>> (8 * i)) & (sums.length - 1)] += cells[row + i];
            }
        }
    }

    private void beginCounting() {
        Arrays.fill(counts, 0, size, 0);
        counted = true;
    }

    /** A pass that adds cells which are each a byte plus a base. A count and a sum then share a word, and one addition. */
    void addBytes(long[] bytes, long base, long[] sums) {
        beginCounting();
        for (int word = 0; word < rows.length; word++) {
            long keys = rows[word];
            long values = bytes[word];
            for (int i = 0; i < 8; i++) {
                counts[(int) (keys >>> (8 * i)) & 0xFF] += (1L << Integer.SIZE) + (values >>> (8 * i) & 0xFF);
            }
        }
        for (int bin = 0; bin < size; bin++) {
            long both = counts[bin];
            counts[bin] = both >>> Integer.SIZE;
            sums[bin] = (int) both + base * counts[bin];
        }
    }

    /** A pass that adds doubles, in row order, whose bits are each a word plus a base. */
    void add(long[] words, long base, double[] sums) {
        beginCounting();
        for (int row = 0; row < Layout.PAGE_ROWS; row += 8) {
            long eight = rows[row >>> 3];
            // Written out, since a loop of eight measures a quarter slower.
            add(eight, base + words[row], counts, sums);
            add(eight >>> 8, base + words[row + 1], counts, sums);
            add(eight >>> 16, base + words[row + 2], counts, sums);
            add(eight >>> 24, base + words[row + 3], counts, sums);
            add(eight >>> 32, base + words[row + 4], counts, sums);
            add(eight >>> 40, base + words[row + 5], counts, sums);
            add(eight >>> 48, base + words[row + 6], counts, sums);
            add(eight >>> 56, base + words[row + 7], counts, sums);
        }
    }

    private static void add(long bins, long bits, long[] counts, double[] sums) {
        int bin = (int) bins & 0xFF;
        counts[bin]++;
        sums[bin] += Double.longBitsToDouble(bits);
    }
}
