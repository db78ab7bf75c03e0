package io.colql.internal.write;

import io.colql.internal.execute.Sieve;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import io.colql.internal.version.ViewState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A write's changes so far. Each statement makes a version, and none shows until the last is published. */
public final class Draft {
    private final String table;
    private final Version committed;
    private final @Nullable Sieve sieve;
    private final IntArrayList touched = new IntArrayList();
    private Version version;
    private @Nullable StoreEditor editor;
    private boolean reset;

    public Draft(String table, Version committed, @Nullable Sieve sieve) {
        this.sieve = sieve;
        this.table = table;
        this.committed = committed;
        this.version = committed;
    }

    /** Returns the version that the present statement reads. */
    public Version version() {
        return version;
    }

    /** Returns the editor of the present statement. */
    public StoreEditor editor() {
        if (editor == null) {
            editor = new StoreEditor(table, version.store());
        }
        return editor;
    }

    /** Runs a statement, and brings the indexes along, which is when uniqueness is judged. */
    public long run(Statement statement) {
        long rows = statement.apply(this);
        StoreEditor edits = editor;
        if (edits != null) {
            editor = null;
            Store before = version.store();
            if (sieve != null) {
                IntArrayList written = new IntArrayList();
                edits.addTouchedRows(written);
                IntStream updated =
                        IntStream.of(RowIds.distinct(written, edits.nextRow())).filter(row -> row < before.rowLimit());
                sieve.dropFrom(edits, IntStream.concat(updated, IntStream.range(before.rowLimit(), edits.nextRow())));
            }
            Store after = edits.toStore();
            long sequence = version.sequence() + 1;
            version = version.next(
                    after,
                    false,
                    index -> index.afterWrite(before, after, index.key().updatedRows(edits), sequence));
            edits.addTouchedRows(touched);
        }
        return rows;
    }

    /** Replaces all rows, and returns their new number. */
    long reload(Reload rows) {
        version = rows.after(version);
        reset = true;
        touched.clear();
        return version.liveRows();
    }

    /** Sets the position that the rows belong to. */
    public void moveTo(@Nullable String position) {
        version = version.at(position);
    }

    /** Drops the position if the application has changed the rows, which then are no feed's any more. */
    void dropPositionIfChanged() {
        if (version.position() != null && hasChangedRows()) {
            moveTo(null);
        }
    }

    /** Sets a view's state. To those that follow the view, its failing or working again is a reset. */
    public void setViewState(ViewState state) {
        if (state.failureCode() != version.view().failureCode()) {
            version = version.next(version.store(), false, index -> index);
            reset = true;
        }
        version = version.with(state);
    }

    /** Adds or drops indexes. */
    public void alter(UnaryOperator<Version> change) {
        version = change.apply(version);
    }

    /** Returns what was done to the rows, or null if it was nothing. */
    public @Nullable Commit toCommit(long number) {
        return hasChangedRows() ? new Commit(number, committed, version, reset, touched) : null;
    }

    private boolean hasChangedRows() {
        return reset
                || !touched.isEmpty()
                || version.store().rowLimit() > committed.store().rowLimit();
    }
}
