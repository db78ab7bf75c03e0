package io.colql.internal.search;

import io.colql.DirtyReason;
import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.LoggedIndex;
import io.colql.internal.index.Rebuild;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.Store;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A column's search index as one version sees it. */
public record WordIndex(IndexHandle handle, @Nullable WordBuild build, UpdateLog log, long generation, DirtyReason loss)
        implements LoggedIndex<WordBuild, WordIndex> {
    public static WordIndex create(IndexHandle handle, Store store, long sequence) {
        return new WordIndex(handle, null, UpdateLog.startingAfter(sequence), 0, DirtyReason.NOT_BUILT)
                .startingOn(store, sequence);
    }

    /** Returns an operand's search index among a version's indexes, or null. */
    static @Nullable WordIndex on(Operand operand, List<Index> indexes) {
        for (Index index : indexes) {
            if (index instanceof WordIndex words && words.key().column(0).equals(operand)) {
                return words;
            }
        }
        return null;
    }

    @Override
    public WordIndex with(@Nullable WordBuild build, UpdateLog log, long generation, DirtyReason loss) {
        return new WordIndex(handle, build, log, generation, loss);
    }

    private WordUpdate updateTo(Store store) {
        StoredColumn column = key().column(0);
        Texts texts = new Texts(
                column,
                column.in(store),
                Texts.wordsOf(column, handle.definition().table()));
        return new WordUpdate(build == null ? ColumnWords.EMPTY : build.knownTo(log, store), log, texts, store);
    }

    /** Returns the words of its version's rows. It must have a build. */
    ColumnWords wordsIn(Store store) {
        ColumnWords known = requireBuild().knownTo(log, store);
        if (known.sequence() == log.newestSequence() && known.rowLimit() == store.rowLimit()) {
            return known;
        }
        ColumnWords current = updateTo(store).run().withFewLayers();
        requireBuild().remember(current, store);
        return current;
    }

    @Override
    public Rebuild<WordBuild> planRebuild(Store store, long budgetBytes) {
        return new WordRebuild(() -> updateTo(store), store, expectedBytes(store), patchSize(store));
    }

    @Override
    public long leastRebuildBytes(Store store) {
        return planRebuild(store, 0).totalBytes();
    }

    /** Without a build to go by, it guesses that an entry of four bytes stands for about eight bytes of text. */
    private long expectedBytes(Store store) {
        return build == null || build.liveRows() == 0
                ? key().column(0).in(store).bytes(store.pageCount()) / 2 + (long) Integer.BYTES * store.liveRows()
                : (long) ((double) build.builtBytes() * store.liveRows() / build.liveRows());
    }

    @Override
    public WordBuild carriedOver(Store before, Store after, IntUnaryOperator newId) {
        return new WordBuild(updateTo(before).run().merged(before, newId, after.rowLimit()), after.deletedRows());
    }

    /** The index of a search's first column speaks for those of the others too. */
    @Override
    public @Nullable Access search(List<Filter> conjuncts, Store store) {
        for (int i = 0; i < conjuncts.size(); i++) {
            if (conjuncts.get(i) instanceof CellFilter filter
                    && filter.source() instanceof MatchCells matches
                    && !filter.cells().contains(0)
                    && filter.cells().contains(1)) {
                SearchAccess access = matches.access();
                if (access != null && access.indexes().get(0).handle().equals(handle)) {
                    return access;
                }
            }
        }
        return null;
    }
}
