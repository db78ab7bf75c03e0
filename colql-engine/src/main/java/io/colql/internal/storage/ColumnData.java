package io.colql.internal.storage;

import io.colql.internal.util.Blackhole;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column of a store. It does not know which rows exist: its readers take that from the store. */
public final class ColumnData {

    private static final int PREFETCHED_PAGES = 8;

    /** A table of fewer pages than this is in the cache anyway. */
    private static final int FIRST_PREFETCHED = Layout.TINY ? 8 : 128;

    private final Encoding encoding;
    private final Directory pages;
    private final Addresses addresses;

    /** Whether any page has ever had a null mask. */
    private final boolean mayHaveNulls;

    private final @Nullable Dictionary dictionary;

    ColumnData(
            Encoding encoding,
            Directory pages,
            Addresses addresses,
            boolean mayHaveNulls,
            @Nullable Dictionary dictionary) {
        this.encoding = encoding;
        this.pages = pages;
        this.addresses = addresses;
        this.mayHaveNulls = mayHaveNulls;
        this.dictionary = dictionary;
    }

    public static ColumnData empty(Encoding encoding) {
        return new ColumnData(
                encoding,
                Directory.EMPTY,
                Addresses.NONE,
                false,
                encoding == Encoding.INTERNED ? Dictionary.empty() : null);
    }

    public Encoding encoding() {
        return encoding;
    }

    public boolean isInterned() {
        return dictionary != null;
    }

    /** Returns the dictionary of an {@linkplain #isInterned() interned} column. */
    public Dictionary dictionary() {
        return Objects.requireNonNull(dictionary);
    }

    public ColumnData withDictionary(Dictionary replacement) {
        return new ColumnData(encoding, pages, addresses, mayHaveNulls, replacement);
    }

    public Page page(int index) {
        return pages.page(index);
    }

    public Page pageOf(int row) {
        return pages.page(Layout.pageOf(row));
    }

    public boolean isNull(int row) {
        return mayHaveNulls && pageOf(row).isNull(Layout.offsetOf(row));
    }

    public long cell(int row) {
        return addresses.cell(pages, row);
    }

    /** Returns the row's <b>key</b>: its cell, made the same for all values that are equal. */
    public long key(int row) {
        return keyOf(cell(row));
    }

    public long keyOf(long cell) {
        return encoding == Encoding.FLOATING && cell == -1 ? 0 : cell;
    }

    /** Reads the keys of a page's rows as {@link Page#read} reads their cells. */
    public int readKeys(int index, long[] mask, long[] out) {
        Page page = page(index);
        int count = page.read(mask, out);
        if (page.min() < 0) {
            toKeys(out, count);
        }
        return count;
    }

    /** Reads the cells of the first {@code count} rows, which may lie anywhere. Those of null rows hold anything. */
    public void readCells(int[] rows, int count, long[] out) {
        for (int from = 0; from < count; from += Addresses.MOST_ROWS) {
            int size = Math.min(count - from, Addresses.MOST_ROWS);
            addresses.locate(rows, from, size, out, from);
            addresses.decode(pages, addresses.load(size, out, from), rows, from, size, out, from);
        }
    }

    /** Does the same for keys. */
    public void readKeys(int[] rows, int count, long[] out) {
        readCells(rows, count, out);
        toKeys(out, count);
    }

    /** Returns whether a scan that reads this page whole should {@link #prefetch} from it. */
    public static boolean startsPrefetch(int page) {
        return page >= FIRST_PREFETCHED && page % PREFETCHED_PAGES == 0;
    }

    /**
     * Brings what a scan reads of the next few pages into the cache. A page is too short for the processor to run ahead
     * in by itself.
     */
    public void prefetch(int fromPage) {
        long[][] arrays = new long[PREFETCHED_PAGES][];
        int longest = 0;
        long mixed = 0;
        for (int i = 0; i < arrays.length; i++) {
            arrays[i] = page(fromPage + i).scannedWords();
            // A scan reads bounds before it gets here, so they are fetched one page further.
            mixed += page(fromPage + i + 1).min();
            longest = Math.max(longest, arrays[i].length);
        }
        // Side by side, the pages come in sooner than one after another.
        for (int word = 0; word < longest; word += Layout.LINE_BYTES / Long.BYTES) {
            for (long[] words : arrays) {
                mixed += words[word & (words.length - 1)];
            }
        }
        Blackhole.consume(mixed);
    }

    /** Turns the first {@code count} cells into keys. */
    public void toKeys(long[] cells, int count) {
        if (encoding == Encoding.FLOATING) {
            for (int i = 0; i < count; i++) {
                if (cells[i] == -1) {
                    cells[i] = 0;
                }
            }
        }
    }

    /** Compares the values that two keys stand for. */
    public int compare(long left, long right) {
        return dictionary == null ? Long.compare(left, right) : dictionary.compare((int) left, (int) right);
    }

    Directory pages() {
        return pages;
    }

    Addresses addresses() {
        return addresses;
    }

    boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    public long bytes(int pageCount) {
        return pages.bytes(pageCount) + addresses.bytes() + (dictionary == null ? 0 : dictionary.bytes());
    }

    /** Returns the bytes of those of the first {@code pageCount} pages that a later state has replaced. */
    public long bytesReplacedIn(ColumnData later, int pageCount) {
        long bytes = 0;
        for (int index = 0; index < pageCount; index++) {
            bytes += page(index).words() == later.page(index).words()
                    ? 0
                    : page(index).bytes();
        }
        return bytes;
    }
}
