package io.colql.internal.feed;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edits that wait for a commit, with their places in the source and a guess at the heap that they hold. */
final class Batch {
    private static final int EDIT_BYTES = 48;
    private static final int VALUE_BYTES = 24;

    /** An exception holds its stack trace. */
    private static final int REFUSAL_BYTES = 2048;

    private final List<Edit> edits = new ArrayList<>();
    private final List<Object> places = new ArrayList<>();
    private final BitSet boundaries = new BitSet();
    private long bytes;

    void add(Edit edit, Object place) {
        edits.add(edit);
        places.add(place);
        bytes += EDIT_BYTES + bytesOf(edit);
    }

    void endTransaction() {
        boundaries.set(edits.size());
    }

    /** Returns the first edit of the transaction that has this one. */
    int transactionStart(int edit) {
        return Math.max(0, boundaries.previousSetBit(edit));
    }

    int size() {
        return edits.size();
    }

    long bytes() {
        return bytes;
    }

    Edit edit(int index) {
        return edits.get(index);
    }

    Object place(int index) {
        return places.get(index);
    }

    static long bytesOf(Edit edit) {
        if (edit instanceof Edit.Upsert upsert) {
            return bytesOfValue(upsert.cells());
        } else if (edit instanceof Edit.Update update) {
            return bytesOfValue(update.key()) + bytesOfValue(update.cells());
        } else if (edit instanceof Edit.Delete delete) {
            return bytesOfValue(delete.key());
        }
        return edit instanceof Edit.UpsertRecord upsert ? bytesOfValue(upsert.cells()) : REFUSAL_BYTES;
    }

    private static long bytesOfValue(@Nullable Object value) {
        long sum = value == null ? Integer.BYTES : VALUE_BYTES;
        if (value instanceof String text) {
            sum += VALUE_BYTES + text.length();
        } else if (value instanceof Object[] cells) {
            for (Object cell : cells) {
                sum += bytesOfValue(cell);
            }
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                sum += bytesOfValue(element);
            }
        }
        return sum;
    }
}
