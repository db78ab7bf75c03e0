package io.colql.internal.relation;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import org.jspecify.annotations.Nullable;

/** The cells of a {@link RelatedValue}. A kind says what a summary holds, and how a row's cell follows from that. */
abstract class RelatedCells<S> extends ComputedCells {
    private static final int GROUPED_ROW_COST = 6;

    final RelatedRows<S> rows;
    final OtherRows other;

    /** Made on first need. Threads may race to do so, which is harmless since it is immutable. */
    private @Nullable Extent extent;

    /** Takes whether a summary of many rows is a mere array by key, which is far quicker to make than any other. */
    RelatedCells(Codec codec, @Nullable ValuePool pool, OtherRows other, Evaluator here, boolean isArray) {
        super(codec, pool);
        this.other = other;
        this.rows = new RelatedRows<>(other, here, isArray ? 1 : GROUPED_ROW_COST, this::summarize);
    }

    /** Summarizes rows of the other table, which come in the order of their ids. */
    abstract RelatedRows.Keyed<S> summarize(Runs found);

    /** Returns the cell of a key's number, or with -1 that of no rows. */
    abstract long cellOf(@Nullable S values, int number);

    /** Returns what is known of all cells, overflows in the related rows aside. */
    abstract Extent extentOfValues();

    /** Shows the relation in the operation's plan. */
    final RelatedCells<S> reportedTo(Evaluator evaluator) {
        evaluator.note(rows.visit());
        return this;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        S values = rows.find(frame, out).values();
        long[] cells = out.cells();
        for (int i = 0; i < frame.size(); i++) {
            if (cells[i] == RelatedRows.OVERFLOW) {
                out.setNull(i);
            } else {
                cells[i] = cellOf(values, (int) cells[i]);
            }
        }
    }

    /** Even a few rows are quicker to probe for together. */
    @Override
    public final void readCells(int[] ids, int count, long[] out) {
        readInFrames(ids, count, out);
    }

    @Override
    public long cell(int row) {
        RelatedRows.Place<S> place = rows.find(row);
        return cellOf(place.number() < 0 ? null : place.values(), Math.max(place.number(), -1));
    }

    @Override
    public boolean isNull(int row) {
        return canOverflow() && overflows(row);
    }

    @Override
    public final Extent extent(int page) {
        return rows.reader().mayOverflowIn(page) ? overflowing(extentOfAll()) : extentOfAll();
    }

    /** Returns the extent of the cells of all rows whose own key does not overflow. */
    final Extent extentOfAll() {
        Extent all = extent;
        if (all == null) {
            all = extentOfValues();
            all = other.mayOverflow() ? overflowing(all) : all;
            extent = all;
        }
        return all;
    }

    static Extent overflowing(Extent values) {
        return new Extent(values.min(), values.max(), true, true);
    }

    @Override
    public boolean canOverflow() {
        return other.canOverflow() || rows.reader().canOverflow();
    }

    @Override
    public boolean overflows(int row) {
        return canOverflow() && rows.find(row).number() == RelatedRows.OVERFLOW;
    }
}
