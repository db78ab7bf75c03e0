package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Steps;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Hashing;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the different keys of one column, null among them, in order of first sight. */
final class KeyNumbers {
    /** No page of such keys has a step, so their lanes can be looked up as they are. */
    private static final int MOST_DIRECT_KEYS = Steps.LEAST_SPAN;

    private final CellSource column;
    private final long lowKey;
    /** Each key's number or -1, where the keys span little; otherwise empty, and the map is used. */
    private final int[] direct;

    private final Long2IntOpenHashMap hashed = new Long2IntOpenHashMap(0);
    private @Nullable LaneTotals bytes;
    private int nullNumber = -1;
    private int size;
    private int directKeys;

    /** The keys that a column can hold, if they are few enough to index an array by. */
    record Span(long low, int size) {
        static final Span WIDE = new Span(0, 0);

        /** Returns the span, unless finding it or clearing an array for it would cost more than the rows to come. */
        static Span of(Store store, CellSource column, long expectedRows) {
            if (expectedRows < store.pageCount()) {
                return WIDE;
            }
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            for (int page = 0; page < store.pageCount(); page++) {
                low = Math.min(low, column.bounds(page).min());
                high = Math.max(high, column.keyOf(column.bounds(page).max()));
            }
            boolean narrow = low <= high && high - low >= 0 && high - low < Math.min(MOST_DIRECT_KEYS, expectedRows);
            return narrow ? new Span(low, (int) (high - low) + 1) : WIDE;
        }
    }

    KeyNumbers(CellSource column, Span span) {
        this.column = column;
        this.lowKey = span.low();
        this.direct = new int[span.size()];
        Arrays.fill(direct, -1);
    }

    int size() {
        return size;
    }

    /** Returns the batch's keys as bytes, in an object that the next call reuses; or null if they are not such. */
    @Nullable
    LaneTotals asBytes(Batch batch) {
        Page page = direct.length > 0 && size > 0 ? batch.densePage(column) : null;
        boolean whole = batch.size() == Layout.PAGE_ROWS;
        if (page == null || page.width() > Byte.SIZE || !(whole || LaneTotals.hasSpareLanes(page))) {
            return null;
        }
        batch.readAhead(column);
        bytes = bytes == null ? new LaneTotals() : bytes;
        bytes.read(page, direct, lowKey);
        if (!whole) {
            bytes.keep(batch.nonNullRows(page));
        }
        return bytes;
    }

    /** Writes the number of each row's key. */
    void number(Batch batch, int[] out) {
        Page page = direct.length > 0 ? batch.wholePage(column) : null;
        if (page != null) {
            batch.readAhead(column);
            // Most pages bring no new key, and then need nothing but a lookup for each row.
            if (translate(page, out)) {
                return;
            }
        }
        int count = batch.size();
        boolean[] nulls = batch.nulls(column);
        long[] keys = batch.cells(column);
        column.toKeys(keys, count);
        for (int i = 0; i < count; i++) {
            if (nulls != null && nulls[i]) {
                nullNumber = nullNumber < 0 ? size++ : nullNumber;
                out[i] = nullNumber;
            } else {
                out[i] = direct.length > 0 ? directNumber(keys[i]) : hashedNumber(keys[i]);
            }
        }
    }

    /** Returns whether every row's key had a number, or got one among the first rows of the first page. */
    private boolean translate(Page page, int[] out) {
        for (int offset = 0, end = size == 0 ? Layout.PAGE_ROWS / 4 : 0; offset < end && !knowsAllKeys(); offset++) {
            directNumber(column.keyOf(page.cell(offset)));
        }
        page.translate(direct, lowKey, out);
        return knowsAllKeys() || allKnown(out);
    }

    private boolean knowsAllKeys() {
        return directKeys == direct.length;
    }

    private static boolean allKnown(int[] numbers) {
        int signs = 0;
        for (int row = 0; row < Layout.PAGE_ROWS; row++) {
            signs |= numbers[row];
        }
        return signs >= 0;
    }

    private int directNumber(long key) {
        int slot = (int) (key - lowKey);
        if (direct[slot] < 0) {
            direct[slot] = size++;
            directKeys++;
        }
        return direct[slot];
    }

    private int hashedNumber(long key) {
        int number = numberIn(hashed, key, size);
        size += number == size ? 1 : 0;
        return number;
    }

    /** Returns a key's number in a map, giving it {@code next} if it is new. */
    static int numberIn(Long2IntOpenHashMap numbers, long key, int next) {
        // The map's own hash is fixed, and so could be made to collide. Ours is one to one.
        int known = numbers.putIfAbsent(Hashing.of(key), next + 1);
        return known == 0 ? next : known - 1;
    }
}
