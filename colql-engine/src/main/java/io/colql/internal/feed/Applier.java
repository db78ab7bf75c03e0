package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.table.Table;
import io.colql.internal.write.Draft;
import io.colql.internal.write.KeyedEditor;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one commit of a batch. The usual batch is applied once, with no checks beyond those of any write. Only if that
 * fails is the cause looked for: first among the edits one by one, and then, for what depends on other rows, by trying
 * ever closer beginnings of the batch.
 */
final class Applier<T> {
    private final Table<T> table;
    private final Shape<T> shape;
    private final List<StoredColumn> key;
    private final Object follower;
    private final Batch batch;
    private final NavigableMap<Integer, Exception> refused = new TreeMap<>();

    Applier(Table<T> table, List<StoredColumn> key, Object follower, Batch batch) {
        this.table = table;
        this.shape = table.shape();
        this.key = key;
        this.follower = follower;
        this.batch = batch;
    }

    /** Commits all edits but those that are refused, and tells of these. */
    void applyOrSkip(@Nullable String position, Consumer<FeedException> skipped) {
        if (commit(batch.size(), position) != null) {
            findUnfitEdits();
            while (commit(batch.size(), position) != null) {
                findConflict(batch.size());
            }
            refused.keySet().forEach(edit -> skipped.accept(failureAt(edit)));
        }
    }

    /** Skips likewise, but in as many commits as suit it, which is far cheaper where many edits conflict. */
    void applyInPartsOrSkip(Consumer<FeedException> skipped) {
        if (commit(batch.size(), null) != null) {
            findUnfitEdits();
            commitInParts(0, batch.size());
            refused.keySet().forEach(edit -> skipped.accept(failureAt(edit)));
        }
    }

    private void commitInParts(int start, int end) {
        RuntimeException refusal = write(start, end, null, () -> {});
        if (refusal != null && end - start == 1) {
            refused.put(start, refusal);
        } else if (refusal != null) {
            int middle = (start + end) >>> 1;
            commitInParts(start, middle);
            commitInParts(middle, end);
        }
    }

    /** Commits all edits, or else the whole transactions before the first that is refused. */
    Outcome applyOrStop(@Nullable String position) {
        if (commit(batch.size(), position) == null) {
            return new Outcome(batch.size(), null);
        }
        findUnfitEdits();
        int end = refused.isEmpty() ? batch.size() : batch.transactionStart(refused.firstKey());
        // The old position stays true, since going on from there repeats changes and misses none.
        while (commit(end, table.version().position()) != null) {
            findConflict(end);
            end = refused.isEmpty() ? end : batch.transactionStart(refused.firstKey());
        }
        return new Outcome(end, refused.isEmpty() ? null : failureAt(refused.firstKey()));
    }

    record Outcome(int applied, @Nullable FeedException refusal) {}

    int refusals() {
        return refused.size();
    }

    private FeedException failureAt(int edit) {
        return Failures.ofChange(
                shape.table(), batch.place(edit), refused.floorEntry(edit).getValue());
    }

    /** Commits the edits before an end, or returns why not. */
    private @Nullable RuntimeException commit(int end, @Nullable String position) {
        return write(0, end, position, () -> {});
    }

    /** Returns why the edits before an end cannot be committed, or null, and commits nothing. */
    private @Nullable RuntimeException rehearse(int end) {
        RuntimeException passed = new IllegalStateException("Only a rehearsal");
        RuntimeException outcome = write(0, end, null, () -> {
            throw passed;
        });
        return passed.equals(outcome) ? null : outcome;
    }

    private @Nullable RuntimeException write(int start, int end, @Nullable String position, Runnable beforePublishing) {
        try {
            table.writer().feed(follower, draft -> edit(draft, start, end), position, beforePublishing);
            return null;
        } catch (CancellationException | ReloadNeeded notAboutAnEdit) {
            throw notAboutAnEdit;
        } catch (RuntimeException refusal) {
            if (end == 0) {
                throw refusal;
            }
            return refusal;
        }
    }

    private long edit(Draft draft, int start, int end) {
        if (end > 0) {
            KeyedEditor<T> editor = new KeyedEditor<>(shape, draft, keyIndex(draft));
            for (int i = start; i < end; i++) {
                if (refused.isEmpty() || !refused.containsKey(i)) {
                    apply(batch.edit(i), editor);
                }
            }
            editor.finish();
        }
        return (long) end - start;
    }

    private HashIndex keyIndex(Draft draft) {
        HashIndex index = draft.version().unique(key);
        if (index == null) {
            throw new ReloadNeeded("the key's index was dropped");
        }
        return index;
    }

    private void apply(Edit edit, KeyedEditor<T> editor) {
        if (edit instanceof Edit.Upsert upsert) {
            editor.upsertCells(upsert.cells());
        } else if (edit instanceof Edit.UpsertRecord upsert) {
            editor.upsert(shape.rowType().cast(upsert.row()));
        } else if (edit instanceof Edit.Delete delete) {
            editor.delete(delete.key());
        } else if (edit instanceof Edit.Update update) {
            if (!editor.updateCells(update.key(), update.cells(), update.given())) {
                String detail = "the change gives only a part of a row that the table lacks";
                throw update.reloadIfAbsent()
                        ? new ReloadNeeded(detail)
                        : new FeedException(ErrorCode.INVALID_SOURCE, shape.table(), detail, null, null);
            }
        } else {
            throw new ColqlException(ErrorCode.INVALID_SOURCE, "a change could not be read");
        }
    }

    /** Notes the edits that no table of this shape would take. */
    private void findUnfitEdits() {
        for (int i = 0; i < batch.size(); i++) {
            if (batch.edit(i) instanceof Edit.Unreadable unreadable) {
                refused.put(i, unreadable.cause());
            } else {
                try {
                    check(batch.edit(i));
                } catch (RuntimeException refusal) {
                    refused.put(i, refusal);
                }
            }
        }
    }

    private void check(Edit edit) {
        StoreEditor scratch = shape.newStore();
        if (edit instanceof Edit.UpsertRecord upsert) {
            shape.append(scratch, shape.rowType().cast(upsert.row()));
        } else if (edit instanceof Edit.Upsert upsert) {
            shape.columns().forEach(column -> column.write(scratch, 0, upsert.cells()[column.position()]));
            scratch.endRows(1);
            shape.construct(scratch, IntStream.of(0));
        } else if (edit instanceof Edit.Update update) {
            BitSet given = update.given();
            given.stream().forEach(column -> shape.columns().get(column).write(scratch, 0, update.cells()[column]));
        }
    }

    /** Notes an edit with which a beginning of the batch fails, and without which it does not. */
    private void findConflict(int end) {
        int passes = 0;
        int fails = end;
        while (fails - passes > 1) {
            int middle = (passes + fails) >>> 1;
            if (rehearse(middle) == null) {
                passes = middle;
            } else {
                fails = middle;
            }
        }
        RuntimeException cause = rehearse(fails);
        if (cause != null && refused.put(fails - 1, cause) != null) {
            throw cause; // It fails even without that edit.
        }
    }
}
