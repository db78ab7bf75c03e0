package io.colql.internal.execute;

import io.colql.internal.compute.Gathered;
import io.colql.internal.compute.Pointers;
import io.colql.internal.filter.Combination;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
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
    private final Pointers originals;

    private RepeatedRows(Evaluator base, Element element, CellSource elements, IntArrayList originals) {
        super(Store.adopt(new ColumnData[0], originals.size()), base);
        this.base = base;
        this.element = element;
        this.elements = elements;
        this.originals = new Pointers(originals.elements());
    }

    static RepeatedRows of(RowCursor rows, Evaluator base, Element element) {
        CellSource collection = base.cellsOf(element.collection());
        ElementNumbers numbers = new ElementNumbers();
        LongArrayList cellsByNumber = new LongArrayList();
        ColumnEditor cells = new ColumnEditor(ColumnData.empty(element.codec().encoding()), 0);
        IntArrayList originals = new IntArrayList();
        for (Batch batch = new Batch(); rows.next(batch); ) {
            batch.check(collection);
            CellVector vector = batch.read(collection);
            long[] codes = vector.cells();
            for (int i = 0; i < batch.size(); i++) {
                int size = vector.isNull(i) ? 0 : numbers.of(collection.pool(), codes[i]);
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

    Runs runs() {
        RowCursor all = new Scan(store(), Combination.ALWAYS.resolve(this)).cursor(0, store().pageCount());
        return Runs.of(all, true, store().liveRows());
    }

    @Override
    public CellSource cellsOf(Operand operand) {
        return operand.equals(element)
                ? elements
                : new Gathered(operand.codec(), originals, base.cellsOf(operand), base.store());
    }
}
