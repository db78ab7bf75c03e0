package io.colql.internal.aggregate;

import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.SortKey;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which groups a query reads, and in what order. Those that tie come in the order of their first rows.
 *
 * @param needed how many of them, in order, are read at most
 */
public record WantedGroups(Criterion having, List<SortKey> order, long needed) {
    public static final WantedGroups ALL = new WantedGroups(Combination.ALWAYS, List.of(), Long.MAX_VALUE);

    /** Returns at least the needed groups, in order. */
    public int[] inOrder(GroupTable groups) {
        int[] chosen = shortlist(groups);
        if (chosen.length > groups.size() / 2) {
            groups.copyComputedKeys();
        }
        return chosen.length < 2 ? chosen : orderOf(groups).first(chosen, needed);
    }

    /** Returns some groups, ascending, that all meet the condition, and among which are all that are needed. */
    int[] shortlist(GroupTable groups) {
        Filter filter = having.resolve(groups);
        Overflows overflows = new Overflows(filter);
        for (SortKey key : order) {
            // A sum sorts where it belongs even if it overflows.
            if (!(key.operand() instanceof AggregateOperand)) {
                overflows.require(groups.cellsOf(key.operand()));
            }
        }
        if (overflows.arePossible()) {
            overflows.check(groups.store(), group -> true);
        }
        int[] chosen = filter.conjuncts().isEmpty()
                ? Totals.numbersBelow(groups.size())
                : new Scan(groups.store(), filter)
                        .cursor(0, groups.store().pageCount())
                        .drain()
                        .toIntArray();
        if (needed >= chosen.length / 2) {
            return chosen;
        }
        if (needed == 0) {
            return IntArrays.EMPTY_ARRAY;
        }
        RowOrder all = orderOf(groups);
        chosen = contenders(all.keys().get(0), chosen);
        if (needed < chosen.length / 2) {
            chosen = Arrays.copyOf(all.first(chosen, needed), (int) needed);
            Arrays.sort(chosen);
        }
        return chosen;
    }

    /** Drops most of the groups that the order's first key alone puts behind the needed ones. */
    private int[] contenders(CellOrder first, int[] groups) {
        if (!Ranks.canRank(first)) {
            return groups;
        }
        Ranks ranks = new Ranks(first);
        LongHeapPriorityQueue worstFirst = new LongHeapPriorityQueue();
        IntArrayList kept = new IntArrayList();
        LongArrayList keptRanks = new LongArrayList();
        long bar = Long.MAX_VALUE;
        RowCursor cursor = new ListCursor(groups);
        for (Batch batch = new Batch(); cursor.next(batch); ) {
            long[] read = ranks.of(batch);
            for (int i = 0, end = batch.size(); i < end; i++) {
                if (read[i] <= bar) {
                    kept.add(batch.row(i));
                    keptRanks.add(read[i]);
                    worstFirst.enqueue(~read[i]);
                    if (worstFirst.size() > needed) {
                        worstFirst.dequeueLong();
                        bar = ~worstFirst.firstLong();
                    }
                }
            }
        }
        long last = bar;
        return IntStream.range(0, kept.size())
                .filter(i -> keptRanks.getLong(i) <= last)
                .map(kept::getInt)
                .toArray();
    }

    private RowOrder orderOf(GroupTable groups) {
        List<CellOrder> keys = new ArrayList<>();
        for (SortKey key : order) {
            CellOrder opened = key.open(groups);
            keys.add(opened);
            CellSource ties = opened.cells() instanceof AggregateCells results ? results.tieBreaker() : null;
            if (ties != null) {
                keys.add(new CellOrder(ties, Collation.KEYS, key.direction()));
            }
        }
        keys.add(new CellOrder(groups.arrivals(), Collation.KEYS, Direction.ASCENDING));
        return new RowOrder(keys);
    }
}
