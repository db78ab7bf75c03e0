package io.colql.internal.execute;

import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells which rows a table keeps, by their own values. */
public final class Sieve {
    private final Shape<?> shape;
    private final Supplier<Criterion> kept;

    /** @param kept is asked anew each time, since it may depend on the clock */
    public Sieve(Shape<?> shape, Supplier<Criterion> kept) {
        this.shape = shape;
        this.kept = kept;
    }

    /** The test fails with {@code OVERFLOW} for a row that it cannot decide, which so is not lost in silence. */
    public IntPredicate keptRowsOf(Store store) {
        Filter filter = kept.get().resolve(new Evaluator(store));
        Overflows overflows = new Overflows(filter);
        return row -> {
            if (overflows.arePossible() && overflows.matterIn(row)) {
                overflows.check(store, new int[] {row}, wanted -> true);
            }
            return filter.test(row);
        };
    }

    /** Deletes those of some rows, which are ascending, that it does not keep. */
    public void dropFrom(StoreEditor editor, IntStream rows) {
        Store store = editor.toStore();
        editor.delete(
                rows.filter(store::isLive).filter(keptRowsOf(store).negate()).toArray());
    }

    /** Returns whether some of a row's cells are enough to tell that it is not kept. */
    public boolean rejects(@Nullable Object[] cells, BitSet given) {
        BitSet read = new BitSet();
        kept.get().forEachOperand(operand -> operand.addColumns(read));
        StoreEditor editor = shape.newStore();
        boolean mayBeAdjusted = shape.construct(editor, IntStream.empty(), read);
        read.andNot(given);
        if (mayBeAdjusted || !read.isEmpty()) {
            return false;
        }
        for (StoredColumn column : shape.columns()) {
            if (given.get(column.position())) {
                column.write(editor, 0, cells[column.position()]);
            } else {
                editor.column(column.position()).setNull(0);
            }
        }
        editor.endRows(1);
        return !keptRowsOf(editor.toStore()).test(0);
    }
}
