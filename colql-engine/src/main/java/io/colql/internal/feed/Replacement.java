package io.colql.internal.feed;

import io.colql.ErrorCode;
import io.colql.IndexingPolicy;
import io.colql.feed.FeedException;
import io.colql.internal.execute.Retention;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.rebuild.RebuildSettings;
import io.colql.internal.rebuild.Workers;
import io.colql.internal.storage.Store;
import io.colql.internal.table.Table;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Version;
import io.colql.internal.write.Draft;
import io.colql.internal.write.Write;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All of a source's rows, read off to the side of the table that follows it. It serves each feed's reload, and polling's
 * check. The rows that the table has already are only noted by a {@link Comparison}; the others go to a second table,
 * which has only the unique indexes.
 */
final class Replacement {
    private final Destination<?> aside;
    private final Intake intake;
    private final Comparison comparison;

    private final Retention retention;

    private Batch edits = new Batch();

    Replacement(Destination<?> table, Intake.Owner owner, boolean holdsBack) {
        Version base;
        // Under the lock, so that it has the last commit of the run before.
        try (Write write = Write.begin(List.of(table.table().writer()))) {
            base = write.draft(0).version();
        }
        Table<?> rows = new Table<>(
                table.shape(),
                base.uniqueIndexes().stream()
                        .map(index -> index.handle().definition())
                        .toList(),
                RetentionRule.KEEP_ALL,
                new RebuildSettings(IndexingPolicy.defaults(), Workers.shared(), Ticker.system(), List.of()),
                1,
                List.of());
        this.retention = table.table().retention();
        this.aside = new Destination<>(rows, table.key(), table.sieve());
        this.intake = new Intake(aside, new Intake.Owner(owner.checkOpen(), owner.skipped(), applied -> {}));
        // Which rows are the last is known only at the end, so a table with a limit has them all aside.
        this.comparison = new Comparison(table, base, !retention.limitsRows());
        intake.holdBackConflicts(holdsBack);
    }

    void add(Edit edit, Object place) {
        edits.add(edit, place);
        if (edits.isFull()) {
            flush();
        }
    }

    /** Adds rows that each have a key of their own. */
    void addAll(Store rows, IntFunction<Object> places) {
        flush();
        commit(() -> comparison.sift(rows, places, intake.batch()));
    }

    /** Takes in the edits so far, or throws why the feed must stop. */
    void flush() {
        Batch taken = edits;
        edits = new Batch();
        commit(() -> comparison.sift(taken, intake.batch()));
    }

    private void commit(Runnable adding) {
        try {
            adding.run();
            intake.commit(null);
        } catch (Applier.KeyTaken taken) {
            throw new FeedException(
                    ErrorCode.DUPLICATE_KEY,
                    aside.shape().table(),
                    aside.keyIndexIn(aside.table().version()).key().name(),
                    "two rows of the source have the same key once loaded, as the texts 7 and 007 do in a number",
                    taken.place.toString(),
                    "give the key the source's own columns and types",
                    null);
        }
        if (retention.limitsRows()) {
            aside.table().writer().maintain(this::deleteFirstRows);
        }
    }

    private long deleteFirstRows(Draft draft) {
        Store store = draft.version().store();
        int[] rows = store.liveRowIds()
                .limit(Math.max(0, store.liveRows() - retention.maxRows()))
                .toArray();
        draft.editor().delete(rows);
        return rows.length;
    }

    /**
     * What brings the table to the source's rows: first {@code rows} take the place of its own, unless they are null,
     * and then the edits apply.
     */
    record Result(@Nullable Store rows, Batch edits) {}

    /** Ends the source's rows. Edits that are still held back come last among the result's. */
    Result finish() {
        flush();
        Batch heldBack = intake.takeBatch();
        Store passed = aside.table().version().store();
        Batch differences = comparison.differences(passed);
        if (differences != null) {
            differences.addFrom(heldBack, 0);
            return new Result(null, differences);
        }
        for (Edit copy : comparison.matchedRows(passed)) {
            intake.batch().add(copy, "a row that the table has too");
            if (intake.batch().isFull()) {
                flush();
            }
        }
        flush();
        Batch rest = intake.takeBatch();
        rest.addFrom(heldBack, 0);
        return new Result(aside.table().version().store(), rest);
    }
}
