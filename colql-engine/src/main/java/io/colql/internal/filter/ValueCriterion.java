package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.storage.ValuePool;
import java.util.List;

/** Being, or not being, one of some interned values. Their codes depend on the store. */
record ValueCriterion(Operand operand, List<byte[]> values, boolean excludes, String label) implements Criterion {
    @Override
    public Filter resolve(Evaluator evaluator) {
        ValuePool pool = evaluator.cellsOf(operand).pool();
        if (!pool.isComplete()) {
            ValuePool wanted = GrowingPool.of(values);
            BytesPredicate listed = (bytes, from, to) -> (wanted.find(bytes, from, to) >= 0) != excludes;
            return new TextCriterion(operand, listed, false, label).resolve(evaluator);
        }
        CellSet.Builder codes = new CellSet.Builder();
        for (byte[] value : values) {
            int code = pool.find(value);
            if (code >= 0) {
                codes.add(CellSet.range(code, code));
            }
        }
        return CellCriterion.among(operand, codes.build(), excludes, label).resolve(evaluator);
    }
}
