package io.colql.internal.feed;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edits that wait for a commit, with their places in the source and a guess at the heap that they hold. */
final class Batch {
    /** Stands for all of a batch's transactions, and any edits after the last. */
    static final int ALL = Integer.MAX_VALUE;

    static final int MOST_EDITS = 500_000;
    static final long MOST_BYTES = 64L << 20;

    /** A batch of this size is worth a commit: a larger one is no faster for each edit. */
    static final int FULL_EDITS = 16_384;

    private static final long FULL_BYTES = 4L << 20;
    private static final int EDIT_BYTES = 48;
    private static final int VALUE_BYTES = 24;

    /** An exception holds its stack trace. */
    private static final int REFUSAL_BYTES = 2048;

    private final List<Edit> edits = new ArrayList<>();
    private final List<Object> places = new ArrayList<>();

    /** For each transaction that has ended, the number of edits up to its end. */
    private final IntArrayList ends = new IntArrayList();

    private long bytes;

    void add(Edit edit, Object place) {
        edits.add(edit);
        places.add(place);
        bytes += EDIT_BYTES + bytesOf(edit);
    }

    /** Adds what another batch has after so many of its transactions. */
    void addFrom(Batch other, int transactions) {
        int shift = size() - other.endOf(transactions);
        for (int i = other.endOf(transactions); i < other.size(); i++) {
            add(other.edit(i), other.place(i));
        }
        for (int i = transactions; i < other.ends.size(); i++) {
            ends.add(other.ends.getInt(i) + shift);
        }
    }

    void replace(int index, Edit edit) {
        edits.set(index, edit);
    }

    void endTransaction() {
        ends.add(edits.size());
    }

    /** Returns how many transactions end before an edit. */
    int transactionOf(int edit) {
        return (int) ends.intStream().takeWhile(end -> end <= edit).count();
    }

    /** Returns the number of edits in so many transactions. */
    int endOf(int transactions) {
        return transactions > ends.size() ? size() : transactions == 0 ? 0 : ends.getInt(transactions - 1);
    }

    /** Returns whether it should be committed at the next chance. */
    boolean isFull() {
        return size() >= FULL_EDITS || bytes >= FULL_BYTES;
    }

    /** Returns whether it can take no more. */
    boolean isAtLimit() {
        return size() >= MOST_EDITS || bytes > MOST_BYTES;
    }

    int size() {
        return edits.size();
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
        } else if (edit instanceof Edit.Insert insert) {
            return bytesOfValue(insert.cells());
        } else if (edit instanceof Edit.Copy) {
            return 0;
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
