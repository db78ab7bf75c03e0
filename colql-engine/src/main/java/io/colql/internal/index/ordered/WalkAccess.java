package io.colql.internal.index.ordered;

import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexKey;
import io.colql.internal.index.OrderedAccess;
import io.colql.internal.operand.SortKey;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sorted index in a query's order. That is the order of the key's first part or, among the entries to which
 * conditions pin the leading parts, of the next one.
 */
final class WalkAccess implements OrderedAccess {
    private final OrderedIndex index;
    private final Store store;
    private final List<SortKey> order;
    private final int part;
    private final RangeAccess pinned;
    private final @Nullable Bounds bounds;
    private @Nullable Entries entries;

    /** The entries to read: those that are not null in the part, and those that are. */
    record Entries(int low, int high, int firstNull, int end) {
        int size() {
            return high - low + end - firstNull;
        }
    }

    private WalkAccess(
            OrderedIndex index, Store store, List<SortKey> order, List<Bounds> pins, @Nullable Bounds bounds) {
        this.index = index;
        this.store = store;
        this.order = order;
        this.part = pins.size();
        this.pinned = new RangeAccess(index, store, pins);
        this.bounds = bounds;
    }

    /** Returns null if the index does not have the order. */
    static @Nullable WalkAccess of(OrderedIndex index, List<SortKey> order, List<Filter> conjuncts, Store store) {
        List<Bounds> pins = new ArrayList<>(0);
        for (IndexKey.Part part : index.key().parts()) {
            boolean orders = part.orders(order.get(0));
            if (!orders && pins.size() + 1 == index.key().width()) {
                return null;
            }
            Bounds bounds = Bounds.of(part, conjuncts);
            if (orders) {
                return new WalkAccess(index, store, order, pins, bounds);
            }
            if (bounds == null
                    || bounds.kind() != ComparisonKind.EQUALITY
                    || bounds.count(true) + (bounds.matchesNull() ? 1 : 0) != 1) {
                return null;
            }
            pins.add(bounds);
        }
        return null;
    }

    @Override
    public Index index() {
        return index;
    }

    @Override
    public boolean isReady() {
        return index.build() != null
                && index.patchSize(store)
                        <= Math.max(Tuning.FEW_CANDIDATES, store.liveRows() / Tuning.WALKED_PATCH_SHARE);
    }

    @Override
    public long rowsRead() {
        return (long) entries().size() + index.patchSize(store);
    }

    private Entries entries() {
        if (entries == null) {
            Build build = index.requireBuild();
            int from = pinned.positions().getInt(0);
            int to = pinned.positions().getInt(1);
            int firstNull = build.firstNull(part, from, to);
            if (bounds == null) {
                entries = new Entries(from, firstNull, firstNull, to);
            } else {
                int[] span = bounds.spanIn(build, part, from, firstNull);
                entries = new Entries(span[0], span[1], firstNull, bounds.matchesNull() ? to : firstNull);
            }
        }
        return entries;
    }

    @Override
    public RowCursor cursor(
            Scan scan, RowOrder rowOrder, @Nullable Keyset start, long needed, Supplier<int[]> sortInstead) {
        List<IndexKey.Part> parts = index.key().parts();
        int keys = 1;
        while (keys < order.size()
                && part + keys < parts.size()
                && parts.get(part + keys).orders(order.get(keys))) {
            keys++;
        }
        boolean settlesTies = keys == order.size() && part + keys == parts.size();
        BuildOrder.Course course =
                new BuildOrder.Course(index.requireBuild(), store, part, order.subList(0, keys), settlesTies);
        return new IndexWalk(
                index, new BuildOrder(course, 0, entries(), start), course, scan, rowOrder, needed, sortInstead);
    }
}
