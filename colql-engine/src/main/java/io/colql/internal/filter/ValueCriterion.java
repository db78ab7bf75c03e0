package io.colql.internal.filter;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Store;
import java.util.List;

/** Being, or not being, one of some interned values. Their codes depend on the store. */
record ValueCriterion(int column, List<byte[]> values, boolean excludes, String label) implements Criterion {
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
}
