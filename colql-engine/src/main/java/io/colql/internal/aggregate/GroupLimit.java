package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.RowIds;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;

/** Keeps the first few rows of each group of rows that agree on some keys. */
public record GroupLimit(int rows, List<Operand> keys) {
    /** With more rows than this for each group, keeping their ranks in order costs more than it saves. */
    private static final int MOST_RANKED = 32;

    /** Returns those of some rows that are among the first of their groups. It reads no further than it is asked to. */
    public RowCursor over(RowCursor source, Evaluator evaluator, long expectedRows) {
        Runs runs = Runs.of(source, false, expectedRows);
        KeyPacker packer = packerOf(evaluator, runs);
        Grouper grouper = new Grouper(packer, Aggregation.isDirect(packer, runs));
        return new RowCursor() {
            private int[] counts = IntArrays.EMPTY_ARRAY;
            private int[] kept = IntArrays.EMPTY_ARRAY;

            @Override
            public boolean next(Batch batch) {
                int size = 0;
                while (size == 0 && source.next(batch)) {
                    int[] groups = grouper.assign(batch);
                    counts = IntArrays.grow(counts, grouper.limit());
                    kept = IntArrays.grow(kept, batch.size(), 0);
                    for (int i = 0; i < batch.size(); i++) {
                        if (counts[groups[i]]++ < rows) {
                            kept[size++] = batch.row(i);
                        }
                    }
                }
                batch.selectRows(kept, 0, size);
                return size > 0;
            }
        };
    }

    private KeyPacker packerOf(Evaluator evaluator, Runs runs) {
        return new KeyPacker(
                keys.stream().map(evaluator::cellsOf).toList(),
                key -> Aggregation.extentOf(key, evaluator.store(), runs));
    }

    /** Returns whether {@link #contenders} can spare an order with this first key the sorting of all rows. */
    public boolean canRankBy(CellOrder first) {
        return rows > 0 && rows <= MOST_RANKED && Ranks.canRank(first);
    }

    /** Returns, ascending, some of the rows among which are the first of each group in an order with this first key. */
    public int[] contenders(Runs runs, Evaluator evaluator, CellOrder first) {
        KeyPacker packer = packerOf(evaluator, runs);
        boolean direct = Aggregation.isDirect(packer, runs);
        PerThread<Leaders> threads = new PerThread<>(() -> new Leaders(new Grouper(packer, direct), first, rows));
        SegmentFold.forEach(
                runs.count(),
                runs.threads(),
                run -> threads.get().add(runs.cursors().apply(run)));
        List<Leaders> all = threads.all();
        if (direct) {
            all.subList(1, all.size()).forEach(all.get(0)::absorbRanks);
        }
        IntArrayList found = new IntArrayList();
        all.forEach(leaders -> leaders.addUnbeaten(direct ? all.get(0) : leaders, found));
        return RowIds.distinct(found, evaluator.store().rowLimit());
    }

    /** Each group's best few ranks, and the rows that had one of them when they came. */
    private static final class Leaders {
        private final Batch batch = new Batch();
        private final Grouper grouper;
        private final Ranks ranks;
        private final int size;

        /** Each group's ranks side by side, the worst first. */
        private long[] best = LongArrays.EMPTY_ARRAY;

        /** For each row its rank, and then its group and id in one word. */
        private final LongArrayList entrants = new LongArrayList();

        private int[] hopefuls = IntArrays.EMPTY_ARRAY;

        Leaders(Grouper grouper, CellOrder first, int size) {
            this.grouper = grouper;
            this.ranks = new Ranks(first);
            this.size = size;
            grow();
        }

        private void grow() {
            int known = best.length;
            best = LongArrays.grow(best, Math.multiplyExact(grouper.limit(), size));
            Arrays.fill(best, known, best.length, Long.MAX_VALUE);
        }

        void add(RowCursor cursor) {
            while (cursor.next(batch)) {
                int[] groups = grouper.assign(batch);
                grow();
                long[] read = ranks.of(batch);
                for (int next = 0, end = screen(groups, read); next < end; next++) {
                    int i = hopefuls[next];
                    if (read[i] <= best[groups[i] * size]) {
                        enter(groups[i], read[i]);
                        entrants.add(read[i]);
                        entrants.add((long) groups[i] << Integer.SIZE | batch.row(i));
                    }
                }
            }
        }

        /** Lists the rows that reach their group's worst rank. With no branch in it, this loop's cache misses overlap. */
        private int screen(int[] groups, long[] read) {
            hopefuls = IntArrays.grow(hopefuls, batch.size(), 0);
            int[] out = hopefuls;
            long[] bars = best;
            int count = 0;
            for (int i = 0, end = batch.size(); i < end; i++) {
                out[count] = i;
                count += 1 - (int) Numbers.isBelow(bars[groups[i] * size], read[i]);
            }
            return count;
        }

        /** Puts a rank in the place of its group's worst, which is no better. */
        private void enter(int group, long rank) {
            int at = group * size;
            for (int last = at + size - 1; at < last && best[at + 1] > rank; at++) {
                best[at] = best[at + 1];
            }
            best[at] = rank;
        }

        /** Takes in the ranks of a twin whose groups have the same numbers. */
        void absorbRanks(Leaders twin) {
            for (int at = 0; at < grouper.limit() * size; at++) {
                if (twin.best[at] < best[at - at % size]) {
                    enter(at / size, twin.best[at]);
                }
            }
        }

        void addUnbeaten(Leaders judge, IntArrayList out) {
            long[] all = entrants.elements();
            int count = out.size();
            out.size(count + entrants.size() / 2);
            for (int i = 0; i < entrants.size(); i += 2) {
                out.elements()[count] = (int) all[i + 1];
                count += 1 - (int) Numbers.isBelow(judge.best[(int) (all[i + 1] >>> Integer.SIZE) * size], all[i]);
            }
            out.size(count);
        }
    }
}
