package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.filter.CellBits;
import io.colql.internal.filter.RowTest;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Masks;
import io.colql.internal.type.Codec;
import io.colql.internal.util.PerThread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a row has a related row. */
final class Exists extends RelatedValue {
    /** Whether the planner made it, and reports it only if it is used. */
    private final boolean isTrial;

    Exists(String table, String name, Related related, Object written, boolean isTrial) {
        super(table, name, ColumnType.BOOLEAN, related, List.of(), written);
        this.isTrial = isTrial;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Cells cells = new Cells(codec(), new OtherRows(related(), List.of(), evaluator), evaluator);
        return isTrial ? cells : cells.reportedTo(evaluator);
    }

    static final class Cells extends RelatedCells<Boolean> implements RowTest {
        Cells(Codec codec, OtherRows other, Evaluator here) {
            super(codec, null, other, here, other.keys().length == 1);
        }

        @Override
        RelatedRows.Keyed<Boolean> summarize(Runs found) {
            KeyMap keys = bitsOf(found);
            if (keys == null) {
                int[] all = found.toArray();
                keys = other.numberKeys(all, new int[all.length]);
            }
            return new RelatedRows.Keyed<>(keys, true);
        }

        /** Returns a bit for each key, if there are many rows and their keys lie close together. */
        private @Nullable KeyMap bitsOf(Runs found) {
            CellSource key = other.keys()[0];
            Extent extent = other.denseKeys(found, 1);
            if (extent == null) {
                return null;
            }
            long span = extent.max() - extent.min();
            PerThread<long[]> bits = new PerThread<>(() -> CellBits.allocate(span));
            found.fold(cursor -> mark(cursor, key, extent.min(), bits.get()), Boolean::logicalAnd);
            long[] all = bits.all().stream()
                    .reduce((left, right) -> {
                        Masks.or(left, right);
                        return left;
                    })
                    .orElseThrow();
            return new KeyMap.Bits(extent.min(), span, all);
        }

        private static boolean mark(RowCursor cursor, CellSource key, long low, long[] bits) {
            for (Batch batch = new Batch(); cursor.next(batch); ) {
                long[] cells = batch.read(key).cells();
                for (int i = 0, end = batch.size(); i < end; i++) {
                    Masks.set(bits, (int) (cells[i] - low));
                }
            }
            return true;
        }

        @Override
        long cellOf(@Nullable Boolean values, int number) {
            return number >= 0 ? 1 : 0;
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            rows.find(frame, out);
            long[] cells = out.cells();
            for (int i = 0; out.mayOverflow() && i < frame.size(); i++) {
                if (cells[i] == RelatedRows.OVERFLOW) {
                    out.setNull(i);
                }
            }
            for (int i = 0, end = frame.size(); i < end; i++) {
                cells[i] = ~cells[i] >>> 63;
            }
        }

        @Override
        public void keep(boolean wanted, int page, long[] mask) {
            RelatedRows.Summary<Boolean> whole = rows.settled();
            ColumnData column = rows.reader().asColumn();
            if (column != null && whole != null && !whole.hasOverflows() && whole.keys() instanceof KeyMap.Bits keys) {
                rows.visit().noteAsked(Masks.count(mask));
                keys.test.keep(wanted, column.page(page), mask);
                return;
            }
            CellVector vector = frameOf(page, mask).read(this);
            long[] cells = vector.cells();
            long flip = wanted ? 0 : 1;
            for (int i = 0; vector.hasNulls() && i < Masks.count(mask); i++) {
                cells[i] = vector.isNull(i) ? flip : cells[i];
            }
            for (int word = 0, i = 0; word < mask.length; word++) {
                long kept = 0;
                for (long rest = mask[word]; rest != 0; rest &= rest - 1) {
                    kept |= Long.lowestOneBit(rest) & -(cells[i++] ^ flip);
                }
                mask[word] = kept;
            }
        }

        @Override
        Extent extentOfValues() {
            return new Extent(0, 1, false, false);
        }

        @Override
        public boolean isSettled() {
            return rows.visit().wholePlan() != null;
        }

        /** Once all keys are known, a test of stored ones is about as cheap as any of a column. */
        @Override
        public int cost(int rowLimit) {
            return rows.reader().isStored() ? Long.SIZE : super.cost(rowLimit) * 2;
        }
    }
}
