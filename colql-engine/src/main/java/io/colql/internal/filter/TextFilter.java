package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests interned values by their content. Where values repeat, a scan tests each different one once. */
public final class TextFilter implements Filter {
    private static final long COST = 1024;
    /** With at most one value for this many rows, all values are tested at once, needed or not. */
    private static final int FEW_VALUES = 64;

    /** A page with at least one row in this many still selected is taken as a sign of a scan of most rows. */
    private static final int DENSE = 4;

    private static final int NEIGHBOURS = 128;
    private static final byte UNKNOWN = 0;
    private static final byte NO = 2;
    private static final byte YES = 3;

    private final int column;
    private final BytesPredicate matcher;
    private final String label;
    /** The answer for each code. Threads that race here only work out the same answer twice. */
    private byte @Nullable [] answers;

    private @Nullable CellFilter codes;

    TextFilter(int column, BytesPredicate matcher, String label) {
        this.column = column;
        this.matcher = matcher;
        this.label = label;
    }

    /** Joins filters on one column, so that however many there are, they share one pass and one array of answers. */
    static TextFilter join(boolean all, List<TextFilter> filters) {
        if (filters.size() == 1) {
            return filters.get(0);
        }
        BytesPredicate[] matchers =
                filters.stream().map(filter -> filter.matcher).toArray(BytesPredicate[]::new);
        BytesPredicate joined = (bytes, from, to) -> {
            for (BytesPredicate matcher : matchers) {
                if (matcher.test(bytes, from, to) != all) {
                    return !all;
                }
            }
            return all;
        };
        return new TextFilter(filters.get(0).column, joined, Labels.join(all, filters, filter -> filter.label));
    }

    public int column() {
        return column;
    }

    @Override
    public Filter resolve(Store store) {
        return new TextFilter(column, matcher, label);
    }

    /** Returns the filter of the codes that match, which the range kernels can evaluate. */
    private CellFilter asCodes(Dictionary dictionary) {
        CellFilter made = codes;
        if (made == null) {
            CellSet.Builder matching = new CellSet.Builder();
            for (int code = 0; code < dictionary.size(); code++) {
                if (dictionary.test(code, matcher)) {
                    matching.add(CellSet.range(code, code));
                }
            }
            made = new CellFilter(column, matching.build(), false, Reach.BROAD, label);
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
        boolean dense = count >= Layout.PAGE_ROWS / DENSE;
        byte[] known = answers;
        if (known == null && (dense || dictionary.size() <= store.rowLimit() / 2)) {
            known = new byte[dictionary.size()];
            answers = known;
        }
        for (int group = 0; group < mask.length; group++) {
            long found = 0;
            for (long rows = mask[group]; rows != 0; rows &= rows - 1) {
                int row = Long.numberOfTrailingZeros(rows);
                int code = (int) data.cell(group * Long.SIZE + row);
                byte answer = known == null ? UNKNOWN : known[code];
                found |= ((answer == UNKNOWN ? learn(dictionary, code, known, dense) : answer) & 1L) << row;
            }
            mask[group] = found;
        }
    }

    /** A scan of most rows will want a value's neighbours too, and they cost no further cache miss now. */
    private byte learn(Dictionary dictionary, int code, byte @Nullable [] known, boolean withNeighbours) {
        if (known == null) {
            return dictionary.test(code, matcher) ? YES : NO;
        }
        int from = withNeighbours ? code & -NEIGHBOURS : code;
        int to = withNeighbours ? Math.min(from + NEIGHBOURS, known.length) : code + 1;
        for (int next = from; next < to; next++) {
            if (known[next] == UNKNOWN) {
                known[next] = dictionary.test(next, matcher) ? YES : NO;
            }
        }
        return known[code];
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
