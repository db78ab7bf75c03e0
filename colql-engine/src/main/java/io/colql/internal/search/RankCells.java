package io.colql.internal.search;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Each row's rank in a search, or null if it does not match. */
final class RankCells extends ComputedCells {
    private static final long UNREAD = 0;

    /** Added to a rank that is remembered, so that neither 0 nor "no match" looks unread. */
    private static final long OFFSET = 2;

    private final MatchCells matches;
    private final Store store;

    /** Without indexes, by page, the ranks read so far, since a sort asks for a row's many times. */
    private final Map<Integer, AtomicLongArray> read = new ConcurrentHashMap<>();

    private volatile @Nullable HitRanks ranks;

    RankCells(Codec codec, MatchCells matches, Store store) {
        super(codec, null);
        this.matches = matches;
        this.store = store;
    }

    private @Nullable HitRanks ranks() {
        HitRanks known = ranks;
        Hits hits = known == null ? matches.hits() : null;
        return hits == null ? known : rank(hits);
    }

    private synchronized HitRanks rank(Hits hits) {
        HitRanks made = ranks;
        if (made == null) {
            made = hits.rank();
            ranks = made;
        }
        return made;
    }

    @Override
    public long cell(int row) {
        HitRanks known = ranks();
        return known != null ? known.of(row) : matches.matchesAll() ? 0 : fromText(row);
    }

    private long fromText(int row) {
        AtomicLongArray page =
                read.computeIfAbsent(Layout.pageOf(row), index -> new AtomicLongArray(store.rowsIn(index)));
        int offset = Layout.offsetOf(row);
        if (page.get(offset) == UNREAD) {
            page.set(offset, matches.readRank(row) + OFFSET);
        }
        return page.get(offset) - OFFSET;
    }

    @Override
    public boolean isNull(int row) {
        return cell(row) == TextRanker.NO_MATCH;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        int[] rows = frame.rows();
        long[] cells = out.cells();
        HitRanks known = ranks();
        for (int i = 0; i < frame.size(); i++) {
            cells[i] = known == null ? cell(rows[i]) : known.of(rows[i]);
            if (cells[i] == TextRanker.NO_MATCH) {
                out.setNull(i);
            }
        }
    }

    @Override
    public Extent extent(int page) {
        HitRanks known = ranks();
        if (known != null) {
            return known.extent(page);
        }
        return matches.matchesAll() ? new Extent(0, 0, false, false) : new Extent(0, TypedWord.RANK_LIMIT, true, false);
    }
}
