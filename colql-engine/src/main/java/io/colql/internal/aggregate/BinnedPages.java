package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fast path for counts and sums by narrow keys: it takes in dense pages through {@link PageBins}. */
final class BinnedPages {
    private final KeyPacker packer;
    private final Store store;
    private final Batch everyRow = new Batch();
    private @Nullable PageBins bins;

    /** Takes a packer whose words are group numbers, and whose keys are {@linkplain KeyPacker#hasPlainKeys plain}. */
    BinnedPages(KeyPacker packer, Store store) {
        this.packer = packer;
        this.store = store;
    }

    /** Takes in a batch, or returns false if it must be taken in row by row. */
    boolean add(Batch batch, Totals totals) {
        int combinations = combinationsIn(batch);
        if (combinations > (batch.isWholePage() ? PageBins.BINS : PageBins.UNSPARED_BINS)) {
            return false;
        }
        Batch values = widen(batch);
        // With few groups, each addition would wait for the one before. Where order does not matter, a group gets eight
        // bins.
        boolean spreads = combinations <= 8;
        for (Accumulator accumulator : totals.accumulators) {
            if (!accumulator.canAddByBin(values)) {
                return false;
            }
            spreads &= !accumulator.dependsOnOrder();
        }
        bins = bins == null ? new PageBins() : bins;
        bins.begin(batch, spreads);
        for (int key = 0; key < packer.keys().size(); key++) {
            split(batch, key, bins);
        }
        for (Accumulator accumulator : totals.accumulators) {
            accumulator.addByBin(values, bins);
        }
        bins.count();
        count(bins, Layout.firstRowOf(batch.pageIndex()), totals);
        return true;
    }

    /** Returns the whole page in place of most of it, since computing every row's values is less work than picking rows. */
    private Batch widen(Batch batch) {
        if (batch.isWholePage() || batch.size() < Layout.PAGE_ROWS / 2) {
            return batch;
        }
        store.liveRows(batch.pageIndex(), everyRow.mask());
        everyRow.selectPage(batch.pageIndex());
        return everyRow;
    }

    /** Returns how many combinations the keys may have in a batch, or more than there are bins if they do not suit those. */
    private int combinationsIn(Batch batch) {
        int combinations = 1;
        for (int key = 0; key < packer.keys().size() && combinations <= PageBins.BINS; key++) {
            Page page = batch.densePage(packer.keys().get(key));
            if (page == null || !page.hasByteLanes() || lowestOf(page) + valuesOf(page) > PageBins.BINS) {
                return Integer.MAX_VALUE;
            }
            combinations *= valuesOf(page);
        }
        return combinations;
    }

    private static int lowestOf(Page page) {
        return page.min() > page.max() ? 0 : (int) (page.min() - page.base());
    }

    /** Counts null as one more value, after the highest. */
    private static int valuesOf(Page page) {
        return (page.min() > page.max() ? 0 : (int) (page.max() - page.min()) + 1) + (page.nulls() == null ? 0 : 1);
    }

    private void split(Batch batch, int key, PageBins bins) {
        CellSource source = packer.keys().get(key);
        Page page = Objects.requireNonNull(batch.page(source));
        long[] bytes = batch.bytesOf(page);
        int values = valuesOf(page);
        int ofNull = page.nulls() == null ? -1 : values - 1;
        for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
            Page.setByte(bytes, batch.nullAt(next), lowestOf(page) + ofNull);
        }
        bins.split(bytes, lowestOf(page), values, value ->
                (int) (value == ofNull ? packer.digitOfNull(key) : packer.digitOf(key, page.min() + value)));
    }

    private static void count(PageBins bins, int firstRow, Totals totals) {
        boolean anyNew = false;
        for (int bin = 0; bin < bins.size(); bin++) {
            anyNew |= bins.count(bin) > 0 && totals.counts[bins.group(bin)] == 0;
        }
        for (int offset = Layout.PAGE_ROWS - 1; anyNew && offset >= 0; offset--) {
            int bin = bins.binOf(offset);
            if (bin < bins.size() && totals.counts[bins.group(bin)] == 0) {
                totals.firstRows[bins.group(bin)] = firstRow + offset;
            }
        }
        for (int bin = 0; bin < bins.size(); bin++) {
            totals.counts[bins.group(bin)] += (int) bins.count(bin);
        }
    }
}
