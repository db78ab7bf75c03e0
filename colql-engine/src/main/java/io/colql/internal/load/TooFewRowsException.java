package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ErrorCode;

/** A load that was sound but for its size, which is most often an export that was cut short. */
public final class TooFewRowsException extends ColqlException {
    private static final long serialVersionUID = 1L;

    private final long rows;
    private final long minRows;

    private TooFewRowsException(String table, String source, long rows, long minRows) {
        super(
                ErrorCode.INVALID_SOURCE,
                table,
                null,
                source + " gave " + rows + " rows, and minRows asks for at least " + minRows,
                null);
        this.rows = rows;
        this.minRows = minRows;
    }

    public static void check(String table, String source, long rows, long minRows) {
        if (rows < minRows) {
            throw new TooFewRowsException(table, source, rows, minRows);
        }
    }

    public long rows() {
        return rows;
    }

    public long minRows() {
        return minRows;
    }
}
