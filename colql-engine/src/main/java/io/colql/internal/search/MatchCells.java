package io.colql.internal.search;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.util.PerThread;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Whether each row of a store matches a search: 1 or 0, and never null. */
final class MatchCells extends CellSource {
    private static final Page NONE = new Page(Masks.forPage(), 1, 0, 0, 0, null);
    private static final Page ALL = new Page(Masks.forPage(), 1, 1, 1, 1, null);
    private static final Page UNKNOWN = new Page(Masks.forPage(), 1, 0, 0, 1, null);

    /** Reading a text's words costs more than any other test, so a scan does it last. */
    private static final int READING_COST = 1 << 16;

    private final TypedText typed;
    private final Store store;
    private final PerThread<TextRanker> rankers;

    /** Without indexes, by page, what {@link #page} has found so far, since a query with a total scans twice. */
    private final Map<Integer, Tested> tested = new ConcurrentHashMap<>();

    private @Nullable SearchAccess access;
    private volatile @Nullable Hits hits;

    private record Tested(long[] rows, long[] matches) {}

    MatchCells(TypedText typed, List<Texts> columns, Store store) {
        super(Encoding.EXACT, null);
        this.typed = typed;
        this.store = store;
        this.rankers = new PerThread<>(() -> new TextRanker(typed, columns, store.rowLimit()));
    }

    /** Takes the index of each column. The planner calls it before any cell is read, and again after a rebuild. */
    SearchAccess attach(List<WordIndex> indexes) {
        boolean ready = indexes.stream().allMatch(index -> index.build() != null);
        access = new SearchAccess(this, List.copyOf(indexes), ready);
        return access;
    }

    @Nullable
    SearchAccess access() {
        return access;
    }

    private boolean isIndexed() {
        return access != null && access.isReady();
    }

    boolean matchesAll() {
        return typed.needs().isEmpty();
    }

    /** Returns the matches, or null if the indexes cannot tell them. */
    @Nullable
    Hits hits() {
        Hits known = hits;
        return known == null && isIndexed() ? findHits() : known;
    }

    private synchronized Hits findHits() {
        Hits found = hits;
        if (found == null) {
            List<ColumnWords> columns = Objects.requireNonNull(access).indexes().stream()
                    .map(index -> ((WordIndex) index).wordsIn(store))
                    .toList();
            found = new Hits(typed, columns, store);
            hits = found;
        }
        return found;
    }

    /** Returns a row's rank from its texts, or {@link TextRanker#NO_MATCH}. */
    long readRank(int row) {
        return matchesAll() ? 0 : rankers.get().rank(row);
    }

    @Override
    public boolean isNull(int row) {
        return false;
    }

    @Override
    public long cell(int row) {
        Hits found = hits();
        return (found == null
                        ? readRank(row) != TextRanker.NO_MATCH
                        : found.rows().has(row))
                ? 1
                : 0;
    }

    @Override
    public Page bounds(int index) {
        Hits found = hits();
        if (found == null) {
            return matchesAll() ? ALL : UNKNOWN;
        }
        return found.rows().mask(index) == null ? NONE : UNKNOWN;
    }

    @Override
    public Page page(int index, long[] mask) {
        if (matchesAll()) {
            return ALL;
        }
        Hits found = hits();
        long[] matches = found == null ? test(index, mask) : found.rows().mask(index);
        return matches == null ? NONE : new Page(matches, 1, 0, 0, 1, null);
    }

    private long[] test(int page, long[] mask) {
        Tested before = tested.getOrDefault(page, new Tested(NONE.words(), NONE.words()));
        long[] rows = mask.clone();
        long[] matches = before.matches().clone();
        Masks.andNot(rows, before.rows());
        TextRanker ranker = rankers.get();
        for (int word = 0; word < rows.length; word++) {
            for (long rest = rows[word]; rest != 0; rest &= rest - 1) {
                int offset = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                if (ranker.rank(Layout.firstRowOf(page) + offset) != TextRanker.NO_MATCH) {
                    Masks.set(matches, offset);
                }
            }
        }
        Masks.or(rows, before.rows());
        tested.put(page, new Tested(rows, matches));
        return matches;
    }

    @Override
    public int cost(int rowLimit) {
        return isIndexed() || matchesAll() ? 0 : READING_COST;
    }
}
