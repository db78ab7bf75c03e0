package io.colql.internal.index.ordered;

import io.colql.IndexKind;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexKey;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ranges of a build that a query's bounds select, and patches them with the logged and appended rows. The
 * bounds list values for the key's leading parts, and may set a range on the next.
 */
final class RangeAccess implements Access {
    /** Listed values multiply from part to part. Past this many, filtering is cheaper than searching for more. */
    private static final int MOST_PREFIXES = 1024;

    private final OrderedIndex index;
    private final Store store;
    private final List<Bounds> bounds;

    /** The start and end of each range, once they are found. */
    private @Nullable IntArrayList positions;

    private long matches;

    RangeAccess(OrderedIndex index, Store store, List<Bounds> bounds) {
        this.index = index;
        this.store = store;
        this.bounds = bounds;
    }

    /** Returns null if the conjuncts do not bound the key's first part as this kind of index needs. */
    static @Nullable RangeAccess of(OrderedIndex index, List<Filter> conjuncts, Store store) {
        ComparisonKind widest = index.kind() == IndexKind.SORTED ? ComparisonKind.RANGE : ComparisonKind.EQUALITY;
        List<Bounds> bounds = new ArrayList<>(index.key().width());
        long prefixes = 1;
        for (IndexKey.Part part : index.key().parts()) {
            Bounds next = Bounds.of(part, conjuncts);
            if (next == null || next.kind().compareTo(widest) > 0) {
                break;
            }
            bounds.add(next);
            if (next.kind() != ComparisonKind.EQUALITY || (prefixes *= next.count(true)) > MOST_PREFIXES) {
                break;
            }
        }
        return bounds.isEmpty() ? null : new RangeAccess(index, store, bounds);
    }

    @Override
    public List<Index> indexes() {
        return List.of(index);
    }

    @Override
    public boolean isReady() {
        return index.build() != null;
    }

    @Override
    public long searches() {
        long searches = 1;
        for (int part = 0; part < bounds.size(); part++) {
            searches *= bounds.get(part).count(part + 1 < bounds.size());
        }
        return searches;
    }

    /** Returns the start and end of each range of entries, in order. Without bounds, that is all of them. */
    IntArrayList positions() {
        if (positions == null) {
            Build build = index.requireBuild();
            IntArrayList ranges = IntArrayList.of(0, build.rows().length);
            for (int part = 0; part < bounds.size(); part++) {
                ranges = narrow(build, part, ranges);
            }
            for (int i = 0; i < ranges.size(); i += 2) {
                matches += ranges.getInt(i + 1) - ranges.getInt(i);
            }
            positions = ranges;
        }
        return positions;
    }

    private IntArrayList narrow(Build build, int part, IntArrayList ranges) {
        IntArrayList narrower = new IntArrayList(ranges.size());
        for (int i = 0; i < ranges.size(); i += 2) {
            int firstNull = build.firstNull(part, ranges.getInt(i), ranges.getInt(i + 1));
            bounds.get(part).addPositions(build, part, ranges.getInt(i), firstNull, part + 1 < bounds.size(), narrower);
            if (bounds.get(part).matchesNull()) {
                narrower.add(firstNull);
                narrower.add(ranges.getInt(i + 1));
            }
        }
        return narrower;
    }

    @Override
    public long matches() {
        positions();
        return matches;
    }

    @Override
    public long patchRows() {
        return index.patchSize(store);
    }

    @Override
    public void addCandidates(IntArrayList out) {
        Build build = index.requireBuild();
        IntArrayList ranges = positions();
        for (int i = 0; i < ranges.size(); i += 2) {
            out.addElements(out.size(), build.rows(), ranges.getInt(i), ranges.getInt(i + 1) - ranges.getInt(i));
        }
        if (patchRows() > 0) {
            Bounds first = bounds.get(0);
            index.log().addMatches(first.leads(), first.matchesNull(), out);
            new Scan(store, first.filter()).addMatchesFrom(build.rowLimit(), out);
        }
    }

    @Override
    public boolean isExactFor(Filter filter) {
        boolean exact = filter.conjuncts().size() == bounds.size() && patchRows() == 0 && index.deadEntries(store) == 0;
        for (int part = 0; exact && part < bounds.size(); part++) {
            exact = bounds.get(part).isExact()
                    && filter.conjuncts().contains(bounds.get(part).filter());
        }
        return exact;
    }

    @Override
    public boolean isCounted() {
        return patchRows() == 0 && bounds.get(0).isDisjoint();
    }

    /** Rows with one key are listed by their ids. */
    @Override
    public int @Nullable [] firstRows(long count) {
        Bounds last = bounds.get(bounds.size() - 1);
        boolean oneKey = bounds.size() == index.key().width()
                && last.kind() == ComparisonKind.EQUALITY
                && last.count(true) + (last.matchesNull() ? 1 : 0) == 1
                && positions().size() == 2;
        if (!oneKey) {
            return null;
        }
        int start = positions().getInt(0);
        return Arrays.copyOfRange(index.requireBuild().rows(), start, start + (int) Math.min(count, matches()));
    }
}
