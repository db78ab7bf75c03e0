package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Store;
import java.util.BitSet;
import java.util.List;

/** Being, or not being, one of some interned values. Their codes depend on the store, so it resolves to cells. */
record ValueFilter(int column, List<byte[]> values, boolean excludes, String label) implements Filter {
    @Override
    public Filter resolve(Store store) {
        Dictionary dictionary = store.column(column).dictionary();
        CellSet.Builder codes = new CellSet.Builder();
        for (byte[] value : values) {
            int code = dictionary.find(value);
            if (code >= 0) {
                codes.add(CellSet.range(code, code));
            }
        }
        return CellFilter.among(column, codes.build(), excludes, label);
    }

    @Override
    public boolean mayMatch(Store store, int page) {
        return resolve(store).mayMatch(store, page);
    }

    @Override
    public void narrow(Store store, int page, long[] mask) {
        resolve(store).narrow(store, page, mask);
    }

    @Override
    public boolean test(Store store, int row) {
        return resolve(store).test(store, row);
    }

    @Override
    public long cost(Store store) {
        return resolve(store).cost(store);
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
