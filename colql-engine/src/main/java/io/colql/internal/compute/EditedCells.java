package io.colql.internal.compute;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.storage.Masks;
import io.colql.internal.type.Codec;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Codes for the edited values of interned sources, joined. Each combination of their codes is edited when a row first has
 * it, and then remembered, unless there are so many that few rows share one.
 */
final class EditedCells extends StrictCells {
    /** New values go to the pool together, up to this many or these bytes, so that threads seldom wait for its lock. */
    private static final int BATCH = 256;

    static final int BATCH_BYTES = 1 << 16;

    private static final int MOST_SHORT_VALUES = 4096;

    private final TextEdit edit;
    private final GrowingPool pool;
    private final @Nullable CodeMemo memo;
    private final PerThread<Pending> pending = new PerThread<>(Pending::new);

    /** Takes a pool that has room for its {@link #mostValues}. */
    EditedCells(Codec codec, CellSource[] inputs, TextEdit edit, GrowingPool pool, Evaluator evaluator) {
        super(codec, pool.view(), inputs);
        this.edit = edit;
        this.pool = pool;
        long combinations = combinationsOf(inputs);
        this.memo = CodeMemo.isWorthIt(combinations, evaluator)
                ? new CodeMemo((int) combinations, evaluator.allowance())
                : null;
    }

    static int mostValues(CellSource[] inputs, Evaluator evaluator) {
        return (int)
                Math.max(1, Math.min(combinationsOf(inputs), evaluator.store().rowLimit()));
    }

    static long combinationsOf(CellSource[] inputs) {
        long combinations = 1;
        for (CellSource input : inputs) {
            combinations = Math.min(combinations * input.pool().size(), Integer.MAX_VALUE);
        }
        return combinations;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        long[][] codes = readInputs(frame, out);
        long[] results = out.cells();
        Pending missing = pending.get();
        for (int i = 0; i < frame.size(); i++) {
            if (out.isNull(i)) {
                results[i] = 0;
            } else {
                recallOrAdd(codes, i, results, missing);
            }
        }
        missing.settle(codes, results);
    }

    /** Writes the codes for the marked positions of a frame, at which its only input is not null. */
    void editSome(Frame frame, long[] marked, long[] results) {
        long[][] codes = {frame.read(inputs[0]).cells()};
        Pending missing = pending.get();
        for (int i = 0; i < frame.size(); i++) {
            if (Masks.get(marked, i)) {
                recallOrAdd(codes, i, results, missing);
            }
        }
        missing.settle(codes, results);
    }

    private void recallOrAdd(long[][] codes, int position, long[] results, Pending missing) {
        results[position] = recall(codes, position);
        if (results[position] < 0) {
            missing.add(codes, position, results);
        }
    }

    @Override
    public long cell(int row) {
        long[][] codes = readInputs(row);
        if (codes == null) {
            return 0;
        }
        long[] result = {recall(codes, 0)};
        if (result[0] < 0) {
            pending.get().add(codes, 0, result);
            pending.get().settle(codes, result);
        }
        return result[0];
    }

    private int recall(long[][] codes, int position) {
        return memo == null ? -1 : memo.get(combinationAt(codes, position));
    }

    private int combinationAt(long[][] codes, int position) {
        long combination = codes[0][position];
        for (int input = 1; input < codes.length; input++) {
            combination = combination * inputs[input].pool().size() + codes[input][position];
        }
        return (int) combination;
    }

    @Override
    public Extent extent(int page) {
        return between(page, 0, pool().size() - 1L);
    }

    /** One thread's edited values that have no code yet. */
    private final class Pending {
        private final TextJoiner joiner = new TextJoiner(inputs, edit);
        private final TextBuffer text = joiner.text;
        private final int[] ends = new int[BATCH];
        private final int[] positions = new int[BATCH];
        private final int[] found = new int[BATCH];
        private int count;

        /** The codes of values that fit a word. They repeat even where the inputs do not, as first letters do. */
        private final Long2IntOpenHashMap shortCodes = new Long2IntOpenHashMap(0, Hash.VERY_FAST_LOAD_FACTOR);

        Pending() {
            shortCodes.defaultReturnValue(-1);
        }

        private static boolean isShort(int from, int to) {
            return to - from < Long.BYTES;
        }

        /** Returns a short value's bytes with their number. */
        private long wordOf(int from, int to) {
            long word = (long) TextBuffer.WORDS.get(text.bytes, from);
            return ((word & ~(-1L << (Byte.SIZE * (to - from)))) << Byte.SIZE) | (to - from);
        }

        void add(long[][] codes, int position, long[] results) {
            int start = text.size;
            joiner.append(codes, position);
            int known = memo == null && isShort(start, text.size) ? shortCodes.get(wordOf(start, text.size)) : -1;
            if (known >= 0) {
                results[position] = known;
                text.size = start;
                return;
            }
            ends[count] = text.size;
            positions[count++] = position;
            if (count == BATCH || text.size > BATCH_BYTES) {
                settle(codes, results);
            }
        }

        void settle(long[][] codes, long[] results) {
            pool.intern(text.bytes, ends, count, found);
            for (int i = 0, start = 0; i < count; start = ends[i++]) {
                results[positions[i]] = found[i];
                if (memo != null) {
                    memo.put(combinationAt(codes, positions[i]), found[i]);
                } else if (isShort(start, ends[i]) && shortCodes.size() < MOST_SHORT_VALUES) {
                    shortCodes.put(wordOf(start, ends[i]), found[i]);
                }
            }
            count = 0;
            text.size = 0;
        }
    }
}
