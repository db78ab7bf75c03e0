package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Store;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Tests interned values by their content. Where values repeat, a scan tests each different one once. */
public final class TextFilter implements Filter {
    private static final long COST = 1024;
    /** With at most one value for this many rows, all values are tested at once, needed or not. */
    private static final int FEW_VALUES = 64;

    /** Testing a row's value where it lies costs about as much as testing this many values in a run. */
    private static final int ROW_COST = 8;

    private final int column;
    private final BytesPredicate matcher;
    private final String label;
    private final AtomicLong rowsTested = new AtomicLong();

    private @Nullable CellFilter codes;
    private volatile @Nullable MatchingCodes matching;

    TextFilter(int column, BytesPredicate matcher, String label) {
        this.column = column;
        this.matcher = matcher;
        this.label = label;
    }

    public int column() {
        return column;
    }

    /** Returns the filter of the codes that match, which the range kernels can evaluate. */
    private CellFilter asCodes(Dictionary dictionary) {
        CellFilter made = codes;
        if (made == null) {
            CellSet.Builder matches = new CellSet.Builder();
            for (int code = 0; code < dictionary.size(); code++) {
                if (dictionary.test(code, matcher)) {
                    matches.add(CellSet.range(code, code));
                }
            }
            made = new CellFilter(column, matches.build(), false, Reach.BROAD, label);
            codes = made;
        }
        return made;
    }

    @Override
    public boolean mayMatch(Store store, int page) {
        Page data = store.column(column).page(page);
        return data.min() <= data.max();
    }

    @Override
    public void narrow(Store store, int page, long[] mask) {
        Page data = store.column(column).page(page);
        Dictionary dictionary = store.column(column).dictionary();
        if (dictionary.size() <= store.rowLimit() / FEW_VALUES) {
            asCodes(dictionary).narrow(store, page, mask);
            return;
        }
        if (data.nulls() != null) {
            Masks.andNot(mask, data.nulls());
        }
        int count = Masks.count(mask);
        if (count == 0) {
            return;
        }
        // Rent or buy: go on testing rows until that has cost as much as testing the page's values would.
        MatchingCodes known = matching;
        long untested = data.max() + 1 - (known == null ? 0 : known.tested());
        if (untested <= 0 || untested <= rowsTested.addAndGet(count) * ROW_COST) {
            (known == null ? matchingCodes(dictionary) : known).narrow(data, count, mask);
            return;
        }
        int[] offsets = Scratch.offsetsOf(mask);
        for (int i = 0; i < count; i++) {
            if (!dictionary.test((int) data.cell(offsets[i]), matcher)) {
                Masks.clear(mask, offsets[i]);
            }
        }
    }

    private synchronized MatchingCodes matchingCodes(Dictionary dictionary) {
        MatchingCodes made = matching;
        if (made == null) {
            made = new MatchingCodes(dictionary, matcher);
            matching = made;
        }
        return made;
    }

    @Override
    public boolean test(Store store, int row) {
        ColumnData data = store.column(column);
        return !data.isNull(row) && data.dictionary().test((int) data.cell(row), matcher);
    }

    @Override
    public long cost(Store store) {
        return COST;
    }

    @Override
    public void addColumns(BitSet columns) {
        columns.set(column);
    }

    @Override
    public String describe(Shape<?> shape) {
        return shape.nameOf(column) + " " + label;
    }
}
