package io.colql.internal.live;

import io.colql.internal.track.Transition;
import io.colql.internal.write.Commit;
import it.unimi.dsi.fastutil.ints.IntList;
import org.jspecify.annotations.Nullable;

/**
 * What one listener is told of a write.
 *
 * @param commit that of the listener's own table, in which no row has changed if the write was to other tables
 * @param tables what became of all the tables that its query reads
 * @param rows the only rows of the commit that can concern it, ascending; or null if any may
 */
public record Notice(Commit commit, Transition tables, int @Nullable [] rows) {
    /** Returns a reset to the versions after the write. */
    Notice asReset() {
        return new Notice(
                new Commit(commit.number(), commit.after(), commit.after(), true, IntList.of()),
                tables.asReset(),
                null);
    }
}
