package io.colql.internal.index.ordered;

import io.colql.internal.index.Stage;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;

/** Lists the rows of a collection under each of its elements: it counts the rows of each, and then deals them out. */
final class ElementSort implements Sorter {
    private static final int SAMPLES = 64;

    private final SortOutput output;
    private final ColumnData column;
    private final ElementNumbers elements = new ElementNumbers();

    /** By list, the first being that of no element: its size, then where its next row goes, and so at last its end. */
    private int[] ends = new int[1];

    private long entries;
    private long fingerprint;

    ElementSort(SortOutput output) {
        this.output = output;
        this.column = output.keys.column(0);
    }

    /** Estimates the entries of a build from a few rows. */
    static long expectedEntries(Store store, ColumnData column) {
        ElementNumbers numbers = new ElementNumbers();
        long sampled = 0;
        for (int i = 0; i < SAMPLES && store.rowLimit() > 0; i++) {
            int row = SortOutput.share(store.rowLimit(), i, SAMPLES);
            sampled += store.isLive(row) && !column.isNull(row)
                    ? Math.max(1, numbers.of(column.pool(), column.cell(row)))
                    : 1;
        }
        return store.liveRows() * sampled / SAMPLES;
    }

    @Override
    public List<Stage> sortStages() {
        return List.of(Stage.single(Stage.Phase.SORT, this::count), Stage.single(Stage.Phase.SORT, this::deal));
    }

    private void count() {
        forEachEntry((list, row) -> {
            ends = IntArrays.grow(ends, list + 1);
            ends[list]++;
            entries++;
            fingerprint += Validation.fingerprint(list, row);
        });
    }

    private void deal() {
        Limits.check(entries, Limits.ROWS, "elements under one index", null);
        output.allocate((int) entries);
        ends = Arrays.copyOf(ends, elements.size() + 1);
        for (int list = 0, start = 0; list < ends.length; list++) {
            int size = ends[list];
            ends[list] = start;
            start += size;
        }
        forEachEntry((list, row) -> output.rows[ends[list]++] = row);
    }

    private void forEachEntry(EntryAction action) {
        long[] mask = Masks.forPage();
        long[] codes = new long[Layout.PAGE_ROWS];
        int[] rows = new int[Layout.PAGE_ROWS];
        for (int page = 0; page < output.store.pageCount(); page++) {
            int count = output.keys.readLeads(output.store, page, mask, codes);
            Masks.positions(mask, Layout.firstRowOf(page), rows, 0);
            for (int i = 0; i < count; i++) {
                int size = elements.of(column.pool(), codes[i]);
                if (size == 0) {
                    action.accept(0, rows[i]);
                }
                for (int element = 0; element < size; element++) {
                    action.accept(elements.found()[element] + 1, rows[i]);
                }
            }
        }
    }

    @Override
    public List<Stage> validationStages() {
        return List.of(Stage.single(Stage.Phase.VALIDATE, this::validate));
    }

    /** Each list must ascend, and the fingerprints of its entries must cancel those that were counted. */
    private void validate() {
        long sum = 0;
        for (int list = 0, position = 0; list < ends.length; list++) {
            for (int last = -1; position < ends[list]; last = output.rows[position++]) {
                Validation.require(last < output.rows[position], position);
                sum += Validation.fingerprint(list, output.rows[position]);
            }
        }
        Validation.require(sum == fingerprint, output.nonNull);
    }

    @Override
    public Build finish(SortOutput sorted) {
        return new Build(
                sorted.rows,
                sorted.nonNull,
                LongArrays.EMPTY_ARRAY,
                null,
                new Postings(elements, ends),
                sorted.keys,
                new DeadRuns(),
                sorted.store.rowLimit(),
                sorted.store.deletedRows());
    }

    private interface EntryAction {
        void accept(int list, int row);
    }
}
