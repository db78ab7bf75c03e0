package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.util.function.LongConsumer;

/** Counts the rows of one pass over a source, reports them now and then, and ends the pass of an interrupted thread. */
public final class Progress {
    private static final int ROWS_PER_REPORT = 4096;

    private final String source;
    private final LongConsumer listener;
    private long rows;

    Progress(String source, LongConsumer listener) {
        this.source = source;
        this.listener = listener;
        checkInterrupt();
    }

    /** Returns the progress of a pass that loads nothing, and so reports to nobody. */
    public static Progress silent(String source) {
        return new Progress(source, rows -> {});
    }

    public void countRow() {
        if (++rows % ROWS_PER_REPORT == 0) {
            report();
        }
    }

    public long rows() {
        return rows;
    }

    void report() {
        listener.accept(rows);
        checkInterrupt();
    }

    private void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new ColqlException(ErrorCode.IO_ERROR, source + ": interrupted after " + rows + " rows");
        }
    }
}
