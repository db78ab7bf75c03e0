package io.colql.internal.storage;

import io.colql.internal.util.Allowance;
import java.util.List;

/** The different values that a query computes. Its threads add them as they meet them, so few rows cost little. */
public final class GrowingPool {
    private final Allowance allowance;
    private final ValuePool view;
    /** Guarded by this. */
    private final PoolEditor editor;
    /** The values so far, in which threads search without the lock. */
    private volatile ValuePool known;

    /** Takes how many different values there can be. */
    public GrowingPool(int room, Allowance allowance) {
        // With all blocks in one array from the start, the view sees each value that is added.
        PoolBlock[] blocks = new PoolBlock[Layout.unitsFor(room, PoolBlock.SIZE)];
        this.allowance = allowance;
        this.known = new ValuePool(blocks, new CodeTable(0), 0, 0, ValuePool.empty().released);
        this.view = ValuePool.growing(blocks, room, () -> known);
        this.editor = new PoolEditor(known);
    }

    /** Returns the pool of some values. If they all differ, each has its place as its code. */
    public static ValuePool of(List<byte[]> values) {
        PoolEditor editor = new PoolEditor(ValuePool.empty());
        values.forEach(editor::intern);
        return editor.toPool();
    }

    public ValuePool view() {
        return view;
    }

    /** Gives a code to each of {@code count} values that lie back to back, and end where {@code ends} says. */
    public void intern(byte[] bytes, int[] ends, int count, int[] codes) {
        ValuePool seen = known;
        boolean anyNew = false;
        for (int i = 0, from = 0; i < count; from = ends[i++]) {
            // Where one value is new, the next mostly are too, and searching twice would be a waste.
            codes[i] = anyNew ? -1 : seen.find(bytes, from, ends[i]);
            anyNew = codes[i] < 0;
        }
        if (anyNew) {
            add(bytes, ends, count, codes);
        }
    }

    /** Returns one value's code, adding it if it is new. */
    public int intern(byte[] value) {
        int[] code = new int[1];
        intern(value, new int[] {value.length}, 1, code);
        return code[0];
    }

    private synchronized void add(byte[] bytes, int[] ends, int count, int[] codes) {
        for (int i = 0, from = 0; i < count; from = ends[i++]) {
            if (codes[i] < 0) {
                codes[i] = editor.intern(bytes, from, ends[i]);
            }
        }
        long before = known.weight;
        known = editor.toPool();
        allowance.take(known.weight - before, "computed text");
    }
}
