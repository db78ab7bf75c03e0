package io.colql.internal.search;

import io.colql.internal.index.IndexBuild;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.storage.Store;

/**
 * A search index's build. Cutting a text into words is slow, so it also remembers the words of the rows written since,
 * as far as a query has read them. The next query then reads only the rows written after that.
 */
public final class WordBuild implements IndexBuild {
    private final ColumnWords built;
    private final int deletedRows;
    private final long builtBytes;

    /** Readers race to set it. Any of their values is right for the moment that it names. */
    private volatile ColumnWords patched;

    WordBuild(ColumnWords built, int deletedRows) {
        this.built = built;
        this.deletedRows = deletedRows;
        this.builtBytes = built.bytesWith(built);
        this.patched = built;
    }

    /** Returns its heap without the words of later rows. */
    long builtBytes() {
        return builtBytes;
    }

    /** Returns the newest words that hold no write which a version lacks. */
    ColumnWords knownTo(UpdateLog log, Store store) {
        ColumnWords newest = patched;
        return newest.sequence() <= log.newestSequence() && newest.rowLimit() <= store.rowLimit() ? newest : built;
    }

    /** Keeps a version's words for later queries, unless its write may yet be rolled back or newer words are known. */
    void remember(ColumnWords words, Store store) {
        ColumnWords newest = patched;
        if (store.isPublished() && newest.sequence() <= words.sequence() && newest.rowLimit() <= words.rowLimit()) {
            patched = words;
        }
    }

    @Override
    public int rowLimit() {
        return built.rowLimit();
    }

    @Override
    public int deletedRows() {
        return deletedRows;
    }

    @Override
    public long bytes() {
        return patched.bytesWith(built);
    }
}
