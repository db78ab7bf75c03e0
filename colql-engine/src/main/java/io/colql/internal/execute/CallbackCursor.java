package io.colql.internal.execute;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import java.util.List;
import java.util.function.Predicate;

/** Yields the rows that callbacks accept, one at a time, so that none runs for a row that nobody asks for. */
final class CallbackCursor<T> implements RowCursor {
    private final RowCursor source;
    private final RowBuilder<T> rows;
    private final List<Predicate<? super T>> callbacks;
    private final Batch pending = new Batch();

    CallbackCursor(RowCursor source, RowBuilder<T> rows, List<Predicate<? super T>> callbacks) {
        this.source = source;
        this.rows = rows;
        this.callbacks = callbacks;
    }

    @Override
    public boolean next(Batch batch) {
        while (rows.hasNext(source, pending)) {
            if (accepts(rows.next())) {
                batch.selectRow(rows.row());
                return true;
            }
        }
        return false;
    }

    private boolean accepts(T value) {
        for (int i = 0; i < callbacks.size(); i++) {
            if (!callbacks.get(i).test(value)) {
                return false;
            }
        }
        return true;
    }
}
