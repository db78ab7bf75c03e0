package io.colql.internal.index;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A computed value that indexes can work out for all rows at once, such as whether a row matches a word search. */
public interface IndexedOperand extends Operand {
    /**
     * Lets its cells in an evaluator read a version's indexes, if those are ready.
     *
     * @return the access that the cells rest on, or null if an index that it needs is not defined
     */
    @Nullable
    Access attach(Evaluator evaluator, List<Index> indexes);

    /** Returns the columns that need a search index for that, and have none. */
    List<StoredColumn> unindexedColumns(List<Index> indexes);
}
