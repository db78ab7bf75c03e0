package io.colql.internal.aggregate;

import io.colql.internal.filter.RangeKernel;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The fast path for sums and extremes of a page whose keys take a handful of values, as flags do, or any keys in sorted
 * rows. The filter kernels split its mask by group, and each part is folded as an aggregate without groups is.
 */
final class MaskGrouping {
    private static final int MOST_GROUPS = 8;

    private final KeyPacker packer;
    private final Page[] pages;
    private final Batch part = new Batch();

    /** By key, the rows that have the values chosen for it and those before it. */
    private final long[][] masks;

    /** The masks and numbers of the groups that the page has. */
    private final long[][] parts = new long[MOST_GROUPS][Layout.MASK_WORDS];

    private final IntArrayList groups = new IntArrayList(MOST_GROUPS);

    /** Takes a packer whose words are group numbers. */
    MaskGrouping(KeyPacker packer) {
        this.packer = packer;
        this.pages = new Page[packer.keys().size()];
        this.masks = new long[pages.length][Layout.MASK_WORDS];
    }

    static boolean suits(Accumulator[] accumulators) {
        return Arrays.stream(accumulators)
                .allMatch(one -> one instanceof ExactSum
                        || one instanceof FloatSum
                        || one instanceof Extreme
                        || (one instanceof RowCount count && count.countsAllRows()));
    }

    /**
     * Takes in a batch, or returns false if it must be taken in row by row.
     *
     * @param check fails if a part has a row that overflows
     */
    boolean add(Batch batch, Totals totals, Consumer<Batch> check) {
        long combinations = 1;
        for (int key = 0; key < pages.length; key++) {
            Page page = batch.densePage(packer.keys().get(key));
            if (page == null || page.nulls() != null) {
                return false;
            }
            combinations *= page.max() - page.min() + 1;
            if (combinations > MOST_GROUPS) {
                return false;
            }
            pages[key] = page;
        }
        groups.clear();
        split(batch.mask(), 0, 0);
        for (int i = 0; i < groups.size(); i++) {
            part.selectPage(batch.pageIndex(), parts[i]);
            check.accept(part);
            fold(groups.getInt(i), totals);
        }
        return true;
    }

    private void split(long[] rows, int key, int group) {
        if (key == pages.length) {
            System.arraycopy(rows, 0, parts[groups.size()], 0, rows.length);
            groups.add(group);
            return;
        }
        Page page = pages[key];
        for (int distance = 0; distance <= page.max() - page.min(); distance++) {
            long cell = page.min() + distance;
            System.arraycopy(rows, 0, masks[key], 0, rows.length);
            RangeKernel.keepInside(page, cell, cell, masks[key]);
            if (!Masks.isEmpty(masks[key])) {
                split(masks[key], key + 1, group + (int) packer.digitOf(key, cell));
            }
        }
    }

    private void fold(int group, Totals totals) {
        for (Accumulator accumulator : totals.accumulators) {
            if (accumulator instanceof ValueAccumulator values && !(values.column instanceof ColumnData)) {
                // Read first, so that the stored columns among its inputs are at hand for their own sums.
                part.read(values.column);
            }
        }
        for (Accumulator accumulator : totals.accumulators) {
            if (accumulator instanceof ValueAccumulator values) {
                values.addAll(part, group);
            }
        }
        if (totals.counts[group] == 0) {
            totals.firstRows[group] = part.row(0);
        }
        totals.counts[group] += part.size();
    }
}
