package io.colql.internal.filter;

import io.colql.internal.expression.Operator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.RowId;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.CaseFolding;
import java.util.List;

/** Makes filters that rule out rows which sort after a given one. They may let some such rows through. */
public record Contenders(List<SortKey> keys, RowOrder order, int rowLimit) {
    /**
     * Returns the filter for a row.
     *
     * @param readsText whether it goes on past the first text key, whose filter may cost a pass over that key's pool
     */
    public Filter upTo(int row, boolean readsText) {
        return upTo(row, 0, readsText);
    }

    private Filter upTo(int row, int key, boolean readsText) {
        if (key == keys.size()) {
            return among(RowId.OPERAND, RowId.OPERAND, CellSet.range(0, row), false);
        }
        Operand operand = keys.get(key).operand();
        CellOrder by = order.keys().get(key);
        CellSource cells = by.cells();
        boolean nullsFirst = by.direction().nullsFirst();
        Filter notAfter;
        Filter differs;
        if (cells.isNull(row)) {
            notAfter = among(operand, cells, nullsFirst ? CellSet.NONE : CellSet.ALL, true);
            differs = among(operand, cells, CellSet.ALL, false);
        } else if (by.collation() == Collation.KEYS || (readsText && cells.isInterned())) {
            long cell = cells.cell(row);
            CellSet others = CellSet.range(cell, cell).complement();
            if (by.collation() == Collation.KEYS) {
                CellSet upTo = cellsUpTo(by, row);
                notAfter = among(operand, cells, upTo, nullsFirst);
                // Narrowed like this, a page's bounds can rule it out.
                differs = among(operand, cells, CellSet.intersection(List.of(others, upTo)), nullsFirst);
            } else {
                notAfter = textUpTo(operand, by, row);
                differs = among(operand, cells, others, true);
            }
        } else {
            return Junction.ALWAYS;
        }
        return new Junction(
                true, List.of(notAfter, new Junction(false, List.of(differs, upTo(row, key + 1, readsText)))));
    }

    private static CellSet cellsUpTo(CellOrder by, int row) {
        long bar = by.cells().key(row);
        // The cell below a key of 0 may be -0.0, which ties with it.
        return by.direction().descending()
                ? CellSet.range(bar == 0 ? -1 : bar, Long.MAX_VALUE)
                : CellSet.range(Long.MIN_VALUE, bar);
    }

    private Filter textUpTo(Operand operand, CellOrder by, int row) {
        ValuePool pool = by.cells().pool();
        int code = (int) by.cells().cell(row);
        boolean folded = by.collation() == Collation.FOLDED;
        List<byte[]> bound = List.of(folded ? CaseFolding.fold(pool.text(code)) : pool.value(code));
        Operator operator = by.direction().descending() ? Operator.GTE : Operator.LTE;
        BytesPredicate test = by.collation() instanceof Alphabetical language
                ? new AlphabeticalBound(language.alphabet(), operator, pool.text(code))
                : TextMatchers.comparing(operator, bound, folded);
        return new TextFilter(new TextCriterion(operand, test, by.direction().nullsFirst(), ""), by.cells(), rowLimit);
    }

    private static Filter among(Operand operand, CellSource source, CellSet cells, boolean matchesNull) {
        return new CellCriterion(operand, cells, matchesNull, ComparisonKind.RANGE, "").on(source);
    }
}
