package io.colql.internal.row;

import io.colql.internal.operand.Operand;
import io.colql.internal.storage.RowCells;
import java.util.List;

/** An operand whose value is a list of rows. No cell holds that, so it can only be read into a result. */
public interface NestedRows extends Operand {
    /** Returns the class of the list's rows. */
    Class<?> rowType();

    /** What the cells of such an operand also are. */
    interface Source {
        List<?> rowsOf(int row);
    }

    /** Returns the list of the row at hand. */
    static List<?> read(int source, RowCells row) {
        return ((Source) row.source(source)).rowsOf(row.row());
    }
}
