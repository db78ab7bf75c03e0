package io.colql.internal.filter;

import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import java.util.BitSet;

/** A filter that tests one operand. */
public sealed interface OperandFilter extends Filter permits CellFilter, TextFilter {
    Operand operand();

    CellSource source();

    ComparisonKind kind();

    @Override
    default void addColumns(BitSet columns) {
        operand().addColumns(columns);
    }
}
