package io.colql.internal.execute;

import io.colql.internal.filter.Combination;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Some rows, each repeated for each different element of a collection, as a store of their own. Its row ids count the
 * repeats, and every operand opens on it, so they are grouped like any rows.
 */
final class RepeatedRows extends Evaluator {
    private final Evaluator base;
    private final Element element;
    private final CellSource elements;
    private final int[] originals;

    private RepeatedRows(Evaluator base, Element element, CellSource elements, IntArrayList originals) {
        super(Store.adopt(new ColumnData[0], originals.size()));
        this.base = base;
        this.element = element;
        this.elements = elements;
        this.originals = originals.elements();
    }

    static RepeatedRows of(RowCursor rows, Evaluator base, Element element) {
        CellSource collection = base.cellsOf(element.collection());
        ElementNumbers numbers = new ElementNumbers();
        LongArrayList cellsByNumber = new LongArrayList();
        ColumnEditor cells = new ColumnEditor(ColumnData.empty(element.codec().encoding()), 0);
        IntArrayList originals = new IntArrayList();
        for (Batch batch = new Batch(); rows.next(batch); ) {
            long[] codes = batch.cells(collection);
            for (int i = 0; i < batch.size(); i++) {
                int size = collection.isNull(batch.row(i)) ? 0 : numbers.of(collection.pool(), codes[i]);
                while (cellsByNumber.size() < numbers.size()) {
                    cellsByNumber.add(
                            element.codec().encode(cells, element.valueOf(numbers.element(cellsByNumber.size()))));
                }
                Limits.check((long) originals.size() + size, Limits.ROWS, "elements to group", null);
                for (int found = 0; found < size; found++) {
                    cells.set(originals.size(), cellsByNumber.getLong(numbers.found()[found]));
                    originals.add(batch.row(i));
                }
            }
        }
        return new RepeatedRows(base, element, cells.toColumn(), originals);
    }

    RowCursor cursor() {
        return new Scan(store(), Combination.ALWAYS.resolve(this)).cursor(0, store().pageCount());
    }

    @Override
    public CellSource cellsOf(Operand operand) {
        if (operand.equals(element)) {
            return elements;
        }
        CellSource source = base.cellsOf(operand);
        return new CellSource(source.encoding(), source.isInterned() ? source.pool() : null) {
            @Override
            public boolean isNull(int row) {
                return source.isNull(originals[row]);
            }

            @Override
            public long cell(int row) {
                return source.cell(originals[row]);
            }

            @Override
            public long detail(int row) {
                return source.detail(originals[row]);
            }
        };
    }
}
