package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column's cells for up to {@link Layout#PAGE_ROWS} rows.
 *
 * <p>A cell is kept as its unsigned distance from {@code base}, in a <b>lane</b> of 1, 2, 4, ... or 64 bits: the
 * narrowest that the page's values need, whatever the column's type. Each <b>group</b> of 64 rows fills {@code width}
 * words, dealt out like cards: row {@code r} is in word {@code r % width}, lane {@code r / width}. A kernel can then
 * test all lanes of a word at once, and merge a group's answers into one mask word by shifts alone.
 *
 * <p>A full page may count its distances in {@link Steps} of more than 1, and may have {@link Overrides}. Only
 * single cells can be read from a page with those, so a column merges them in before it gives the page to a kernel.
 */
public final class Page {
    private static final int OBJECT_BYTES = 64;
    /** A sketch costs about two scans to make, so a page that is soon replaced should not get one. */
    private static final int SCANS_BEFORE_SKETCH = 3;

    /** All zeros. It stands in for a page that is not there yet, or whose rows are all deleted. */
    static final Page EMPTY = new Page(Masks.forPage(), 1, 0, Long.MAX_VALUE, Long.MIN_VALUE, null);

    /** Bounds that rule nothing out. It has no cells. */
    static final Page UNBOUNDED = new Page(Masks.forPage(), 1, 0, Long.MIN_VALUE, Long.MAX_VALUE, Masks.forPage());

    private static final int COUNTING_WIDTH = widthFor(0, Layout.PAGE_ROWS - 1);

    /** The lanes 0, 1, 2 and so on, which all pages of evenly rising cells share. */
    private static final long[] COUNTING = countingLanes();

    private final long[] words;
    private final int width;
    private final long base;
    private final long step;
    private final long min;
    private final long max;
    private final long @Nullable [] nulls;
    private final Overrides overrides;

    // Readers race on these two. At worst a sketch, which is immutable, is made late or twice.
    private int scans;
    private @Nullable Sketch sketch;

    /** Creates a page that takes over the arrays. */
    public Page(long[] words, int width, long base, long min, long max, long @Nullable [] nulls) {
        this(words, width, base, 1, min, max, nulls);
    }

    /** Creates a page with a step. If that is not 1, the base is the minimum, and the span fits a signed long. */
    public Page(long[] words, int width, long base, long step, long min, long max, long @Nullable [] nulls) {
        this(words, width, base, step, min, max, nulls, Overrides.NONE);
    }

    Page(
            long[] words,
            int width,
            long base,
            long step,
            long min,
            long max,
            long @Nullable [] nulls,
            Overrides overrides) {
        this.overrides = overrides;
        this.words = words;
        this.width = width;
        this.base = base;
        this.step = step;
        this.min = min;
        this.max = max;
        this.nulls = nulls;
    }

    private static long[] countingLanes() {
        long[] words = new long[Layout.MASK_WORDS * COUNTING_WIDTH];
        for (int offset = 0; offset < Layout.PAGE_ROWS; offset++) {
            setLane(words, COUNTING_WIDTH, offset, offset);
        }
        return words;
    }

    /**
     * Returns this full page or, if each cell is one step above the last as generated ids and regular times are, a twin
     * that takes no memory for them, and so no cache miss to read.
     */
    Page sharingWords() {
        boolean counts = nulls == null
                && overrides.groups == 0
                && min <= Long.MAX_VALUE - laneMask(COUNTING_WIDTH)
                && laneAtMost(max) - laneAtMost(min) == Layout.PAGE_ROWS - 1;
        // A page that was restored or given a step has the very same words, which is much quicker to tell.
        boolean same = counts && base == min && Arrays.equals(words, COUNTING);
        for (int offset = 0; counts && !same && offset < Layout.PAGE_ROWS; offset++) {
            counts = cell(offset) == min + offset * step;
        }
        return counts ? new Page(COUNTING, COUNTING_WIDTH, min, step, min, max, null) : this;
    }

    /** Returns a full page whose cells count up from this one. */
    public static Page counting(long first) {
        return new Page(COUNTING, COUNTING_WIDTH, first, first, first + Layout.PAGE_ROWS - 1, null);
    }

    /** Returns whether each cell of this page is sure to be that of another, leaving aside which are null. */
    public boolean hasCellsOf(Page other) {
        return sharesWordsWith(other) && overrides == other.overrides;
    }

    /** Returns whether two pages differ in no more than a few overridden cells, and in their nulls. */
    public boolean sharesWordsWith(Page other) {
        return words == other.words && base == other.base && step == other.step;
    }

    Overrides overrides() {
        return overrides;
    }

    /** Returns the words, which lack the overridden cells. */
    long[] underlyingWords() {
        return words;
    }

    /** Returns a twin that has its overridden cells in words of its own. */
    Page merged() {
        return new Page(overrides.appliedTo(words, width), width, base, step, min, max, nulls);
    }

    /** Returns whether other pages have the same words, which must then never be written. */
    boolean sharesWords() {
        return words == COUNTING || words == EMPTY.words;
    }

    /** Returns the lanes, in whole groups. Those of null cells and of rows not yet added hold anything. */
    public long[] words() {
        if (overrides.groups != 0) {
            throw new IllegalStateException("The page must be merged first");
        }
        return words;
    }

    /** Returns the bits in a lane. */
    public int width() {
        return width;
    }

    /** Returns the cell that a lane of 0 stands for. */
    public long base() {
        return base;
    }

    /** Returns how much more each higher lane stands for. */
    public long step() {
        return step;
    }

    /** Returns the lowest lane that stands for at least a cell within the bounds. */
    public long laneAtLeast(long cell) {
        return step == 1 ? cell - base : -Math.floorDiv(base - cell, step);
    }

    /** Returns the highest lane that stands for at most a cell within the bounds. */
    public long laneAtMost(long cell) {
        return step == 1 ? cell - base : (cell - base) / step;
    }

    /** Returns a bound that no cell is below; it is above {@link #max()} if all are null. */
    public long min() {
        return min;
    }

    /** Returns a bound that no cell is above. */
    public long max() {
        return max;
    }

    /** Returns a bit for each null cell and none past its rows, or null if there never was one. No write changes it. */
    public long @Nullable [] nulls() {
        return nulls;
    }

    /** Notes a range scan of this page, and returns its sketch once it has been scanned often enough to earn one. */
    public @Nullable Sketch sketchForScan() {
        Sketch made = sketch;
        if (made == null && words.length == Layout.PAGE_ROWS && ++scans >= SCANS_BEFORE_SKETCH) {
            made = Sketch.of(this);
            sketch = made;
        }
        return made;
    }

    public long cell(int offset) {
        return base + overrides.lane(words, width, offset) * step;
    }

    public boolean isNull(int offset) {
        return nulls != null && Masks.get(nulls, offset);
    }

    /** Returns the narrowest width whose lanes reach from one cell to a higher one. */
    public static int widthFor(long min, long max) {
        int width = 1;
        while (Long.compareUnsigned(max - min, laneMask(width)) > 0) {
            width *= 2;
        }
        return width;
    }

    /** Returns the largest lane of a width. */
    public static long laneMask(int width) {
        return -1L >>> -width;
    }

    public static long lane(long[] words, int width, int offset) {
        return laneIn(words[wordOf(width, offset)], width, offset);
    }

    static long laneIn(long word, int width, int offset) {
        return word >>> (offset & -width) & laneMask(width);
    }

    static void setLane(long[] words, int width, int offset, long lane) {
        int word = wordOf(width, offset);
        int shift = offset & -width;
        words[word] = (words[word] & ~(laneMask(width) << shift)) | lane << shift;
    }

    static int wordOf(int width, int offset) {
        return (offset >>> 6) * width + (offset & (width - 1));
    }

    /** Writes the cells of the mask's rows to the start of {@code out}, and returns their number. */
    public int read(long[] mask, long[] out) {
        return Unpacker.read(this, mask, out);
    }

    /** Writes the cells at the first {@code count} offsets to {@code out}. */
    public void read(int[] offsets, int count, long[] out) {
        Unpacker.gather(this, offsets, count, out);
    }

    /** Writes {@link #capacity()} cells to {@code out}, whether or not a row has them. */
    public void readAll(long[] out) {
        Unpacker.unpack(this, out);
    }

    /** Returns the sum of the lanes of the mask's rows, in a page at most 32 bits wide. */
    public long sumLanes(long[] mask) {
        return Unpacker.sum(words(), width, mask);
    }

    /** Returns whether each cell is known to be the base plus its row's offset. */
    public boolean countsUp() {
        return words == COUNTING && step == 1 && overrides.groups == 0;
    }

    /** Returns whether each cell is the base plus a lane that fits a byte. */
    public boolean hasByteLanes() {
        return width <= Byte.SIZE && step == 1;
    }

    /** Returns one row's lane among those that {@link #readBytes} wrote. */
    public static int byteAt(long[] bytes, int offset) {
        return (int) (bytes[offset >>> 3] >>> (8 * offset)) & 0xFF;
    }

    public static void setByte(long[] bytes, int offset, int lane) {
        bytes[offset >>> 3] ^= (long) (byteAt(bytes, offset) ^ lane) << (8 * offset);
    }

    /** Writes the lanes of a full page at most 8 bits wide as bytes: eight consecutive rows to a word, lowest first. */
    public void readBytes(long[] out) {
        ByteLanes.read(words(), width, out);
    }

    /** Returns how many rows the words have room for. */
    public int capacity() {
        return (words.length * Long.SIZE) >>> Integer.numberOfTrailingZeros(width);
    }

    long bytes() {
        Sketch made = sketch;
        long sketchBytes = made == null ? 0 : made.bytes();
        long wordBytes = sharesWords() ? 0 : HeapSize.of(words);
        return words == EMPTY.words && overrides.groups == 0
                ? 0
                : OBJECT_BYTES + wordBytes + HeapSize.of(nulls) + sketchBytes + overrides.bytes();
    }

    /** Returns the heap that it keeps and a later state does not. */
    long bytesNotIn(Page later) {
        if (later == this) {
            return 0;
        }
        long shared = (words == later.words && !sharesWords() ? HeapSize.of(words) : 0)
                + (nulls == later.nulls ? HeapSize.of(nulls) : 0);
        return Math.max(0, bytes() - shared);
    }
}
