package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.aggregate.GroupTable;
import io.colql.internal.aggregate.GroupTableBuilder;
import io.colql.internal.aggregate.WantedGroups;
import io.colql.internal.compute.Numbers;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.expression.AggregateTerm;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.FloatCodec;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate of a row's related rows. */
public final class RelatedAggregate extends RelatedValue {
    /** Nothing that is made from doubles below this, and their squares, can reach infinity. */
    private static final double HARMLESS = 1e60;

    private final AggregateOperand aggregate;
    private final AggregateTerm term;

    RelatedAggregate(
            String table,
            String name,
            Related related,
            AggregateOperand aggregate,
            AggregateTerm term,
            Object written) {
        super(table, name, aggregate.type(), related, aggregate.inputs(), written);
        this.aggregate = aggregate;
        this.term = term;
    }

    @Override
    public @Nullable StoredColumn origin() {
        return aggregate.origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        OtherRows other = new OtherRows(related(), values(), evaluator);
        ValuePool pool = codec().encoding() == Encoding.INTERNED
                ? other.evaluator().cellsOf(values().get(0)).pool()
                : null;
        return new Cells(pool, other, evaluator).reportedTo(evaluator);
    }

    private boolean counts() {
        return term.function() == AggregateFunction.COUNT || term.function() == AggregateFunction.COUNT_DISTINCT;
    }

    private boolean isPlainTotal() {
        return values().isEmpty() || (term.function() == AggregateFunction.SUM && !Numbers.isFloating(type()));
    }

    /** A summary is the aggregate's cell for each group of a key. */
    private final class Cells extends RelatedCells<CellSource> {
        /** A total of no rows is zero, whose cell is 0 in every type. Any other aggregate is then null. */
        private final boolean isTotal = term.isTotal();

        Cells(@Nullable ValuePool pool, OtherRows other, Evaluator here) {
            super(codec(), pool, other, here, isPlainTotal() && other.keys().length == 1);
        }

        @Override
        RelatedRows.Keyed<CellSource> summarize(Runs found) {
            Runs kept = related().limit() == Related.NO_LIMIT
                    ? found
                    : Runs.ofAscending(new RowsByKey(other, found).kept(), 1);
            Extent dense = isPlainTotal() ? other.denseKeys(kept, Long.SIZE) : null;
            if (dense != null && !extentOfAll().mayOverflow()) {
                CellSource addends =
                        values().isEmpty() ? null : other.evaluator().cellsOf(values().get(0));
                return KeyTotals.of(kept, other.keys()[0], dense, addends);
            }
            List<Operand> keys = related().link().otherKeys();
            GroupTable groups =
                    new GroupTableBuilder(other.evaluator(), keys, List.of(aggregate), kept).build(WantedGroups.ALL);
            // Each group has a key of its own, so a key's number is its group's.
            KeyMap numbers = other.numberKeys(groups.firstRows(), new int[groups.size()]);
            return new RelatedRows.Keyed<>(numbers, groups.cellsOf(aggregate));
        }

        @Override
        long cellOf(@Nullable CellSource values, int number) {
            return values == null || number < 0 ? 0 : values.cell(number);
        }

        private boolean isNull(@Nullable CellSource values, long number) {
            if (values == null || number < 0) {
                return number == RelatedRows.OVERFLOW || !isTotal;
            }
            return values.isNull((int) number);
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            CellSource values = rows.find(frame, out).values();
            long[] cells = out.cells();
            for (int i = 0; i < frame.size(); i++) {
                if (isNull(values, cells[i])) {
                    out.setNull(i);
                }
                cells[i] = cellOf(values, (int) cells[i]);
            }
            if (values.canOverflow()) {
                out.noteOverflow();
            }
        }

        @Override
        public boolean isNull(int row) {
            if (isTotal) {
                return super.canOverflow() && rows.find(row).number() == RelatedRows.OVERFLOW;
            }
            RelatedRows.Place<CellSource> place = rows.find(row);
            return isNull(place.number() < 0 ? null : place.values(), place.number());
        }

        @Override
        public long detail(int row) {
            RelatedRows.Place<CellSource> place = rows.find(row);
            return place.number() < 0 ? 0 : place.values().detail(place.number());
        }

        @Override
        public BigInteger wideCell(int row) {
            RelatedRows.Place<CellSource> place = rows.find(row);
            return place.number() < 0 ? BigInteger.ZERO : place.values().wideCell(place.number());
        }

        @Override
        public boolean canOverflow() {
            return super.canOverflow() || !(counts() || term.isExtreme());
        }

        @Override
        public boolean overflows(int row) {
            RelatedRows.Place<CellSource> place = rows.find(row);
            return place.number() < 0
                    ? place.number() == RelatedRows.OVERFLOW
                    : place.values().overflows(place.number());
        }

        /** A sum of decimals can be read however wide it is, as a group's can. */
        @Override
        public void check(int row) {
            RelatedRows.Place<CellSource> place = rows.find(row);
            if (place.number() == RelatedRows.OVERFLOW) {
                throw overflow();
            }
            if (place.number() >= 0) {
                place.values().check(place.number());
            }
        }

        @Override
        Extent extentOfValues() {
            Store store = other.version().store();
            if (counts()) {
                return new Extent(0, store.liveRows(), false, false);
            }
            if (values().stream().anyMatch(input -> isHugeDouble(input, store))) {
                return Extent.OVERFLOWING;
            }
            Extent input = other.evaluator().cellsOf(values().get(0)).extent(store);
            if (term.isExtreme()) {
                return input.orNull();
            }
            if (Numbers.isFloating(type())) {
                return Extent.ANY;
            }
            long rowCount = Math.max(1, store.liveRows());
            long most = Long.MAX_VALUE / rowCount;
            // A total of durations may be kept in finer units than they are.
            boolean narrow = type().kind() != ColumnType.Kind.DURATION && input.min() >= -most && input.max() <= most;
            return narrow
                    ? new Extent(Math.min(0, input.min()) * rowCount, Math.max(0, input.max()) * rowCount, false, false)
                    : Extent.OVERFLOWING;
        }

        private boolean isHugeDouble(Operand input, Store store) {
            if (input.type().kind() != ColumnType.Kind.FLOAT64 || term.isExtreme()) {
                return false;
            }
            Extent cells = other.evaluator().cellsOf(input).extent(store);
            return cells.min() < FloatCodec.toCell(-HARMLESS) || cells.max() > FloatCodec.toCell(HARMLESS);
        }
    }
}
