package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.execute.Sieve;
import io.colql.internal.index.Index;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.version.Version;
import io.colql.internal.write.Draft;
import io.colql.internal.write.KeyedEditor;
import io.colql.internal.write.Write;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies a batch's first edits to one table of an open write, and finds those that the table refuses.
 *
 * <p>The usual batch is applied once, as one statement. Only if that fails is the cause looked for: first in each edit
 * alone, and then by applying the edits one at a time, for what depends on other rows.
 */
final class Applier<T> {
    /** An insert has met a row with its key. No edit can be skipped for that, since later ones could mean either row. */
    static final class KeyTaken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Object place;

        KeyTaken(Object place) {
            this.place = place;
        }
    }

    private final Destination<T> destination;
    private final Batch batch;
    private final int end;
    private final Write write;
    private final int table;
    private final NavigableMap<Integer, Exception> refused = new TreeMap<>();

    /** The rows that the last statement wrote or deleted. */
    private final IntArrayList rows = new IntArrayList();

    /** @param table the table's place in the write */
    Applier(Destination<T> destination, Batch batch, int end, Write write, int table) {
        this.destination = destination;
        this.batch = batch;
        this.end = end;
        this.write = write;
        this.table = table;
    }

    /**
     * Leaves the draft with all the edits that the table takes, and returns the others with their causes.
     *
     * @param stops whether the caller will throw the draft away if any edit is unfit, so that the rest need no trying
     */
    NavigableMap<Integer, Exception> apply(boolean stops) {
        destination.keyIndexIn(write.draft(table).version()); // Its loss is no edit's fault.
        if (attempt(0, end) == null) {
            return refused;
        }
        refused.putAll(destination.unfitEdits(batch, end));
        if (stops && !refused.isEmpty()) {
            return refused;
        }
        for (RuntimeException failure = attempt(0, end); failure != null; failure = attempt(0, end)) {
            int known = refused.size();
            applyOneByOne();
            if (refused.size() == known) {
                throw failure;
            }
        }
        return refused;
    }

    /** Runs a range of the edits as one statement, or discards the draft and returns why. */
    private @Nullable RuntimeException attempt(int from, int to) {
        try {
            write.draft(table).run(draft -> edit(draft, from, to));
            return null;
        } catch (RuntimeException failure) {
            if (failure instanceof ReloadNeeded || failure instanceof KeyTaken) {
                throw failure;
            }
            write.discard(table);
            return Edit.unlessBreak(failure);
        }
    }

    /**
     * Finds more edits to refuse, and discards the draft. Unique values may pass from row to row within the batch, so
     * their indexes are set aside meanwhile, and only the values that the rows end with are judged.
     */
    private void applyOneByOne() {
        Version before = write.draft(table).version();
        HashIndex keyIndex = destination.keyIndexIn(before);
        UniqueConflicts conflicts = new UniqueConflicts(before, keyIndex);
        write.draft(table).alter(version -> version.withIndexes(List.<Index>of(keyIndex)));
        for (int i = 0; i < end; i++) {
            RuntimeException failure = attempt(i, i + 1);
            if (failure != null) {
                refused.put(i, failure);
                return;
            }
            for (int row : rows) {
                conflicts.note(i, write.draft(table).version().store(), row);
            }
        }
        refused.putAll(conflicts.editsToRefuse());
        write.discard(table);
    }

    private long edit(Draft draft, int from, int to) {
        rows.clear();
        if (from < to) {
            KeyedEditor<T> editor =
                    new KeyedEditor<>(destination.shape(), draft, destination.keyIndexIn(draft.version()));
            for (int i = from; i < to; i++) {
                if (refused.isEmpty() || !refused.containsKey(i)) {
                    apply(i, editor, draft);
                }
            }
            editor.finish(destination.sieve(), rows);
            rows.addAll(editor.deletedRows());
        }
        return (long) to - from;
    }

    private void apply(int index, KeyedEditor<T> editor, Draft draft) {
        Edit edit = batch.edit(index);
        int next = draft.editor().nextRow();
        int row = -1;
        if (edit instanceof Edit.Upsert upsert) {
            row = editor.upsertCells(upsert.cells());
        } else if (edit instanceof Edit.Insert insert) {
            row = editor.upsertCells(insert.cells());
        } else if (edit instanceof Edit.Copy copy) {
            row = editor.upsertCopy(copy.store(), copy.row());
        } else if (edit instanceof Edit.UpsertRecord upsert) {
            row = editor.upsert(destination.shape().rowType().cast(upsert.row()));
        } else if (edit instanceof Edit.Delete delete) {
            editor.delete(delete.key());
        } else if (edit instanceof Edit.Update update) {
            row = editor.updateCells(update.key(), update.cells(), update.given());
            if (row < 0) {
                replaceAbsent(index, update);
                if (!refused.containsKey(index)) {
                    apply(index, editor, draft);
                }
            }
        } else {
            throw new ColqlException(ErrorCode.INVALID_SOURCE, "a change could not be read");
        }
        if (row >= 0) {
            rows.add(row);
        }
        if (edit.inserts() && row != next) {
            throw new KeyTaken(batch.place(index));
        }
    }

    private void replaceAbsent(int index, Edit.Update update) {
        Sieve sieve = destination.sieve();
        Supplier<Edit> replacement = update.ifAbsent();
        if (sieve != null && sieve.rejects(update.cells(), update.given())) {
            batch.replace(index, new Edit.Delete(update.key()));
        } else if (replacement != null) {
            batch.replace(index, replacement.get());
        } else {
            String detail = "the change gives only a part of a row that the table lacks";
            refused.put(
                    index,
                    new FeedException(
                            ErrorCode.INVALID_SOURCE, destination.shape().table(), detail, null, null));
        }
    }
}
