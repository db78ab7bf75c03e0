package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.row.NestedRows;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.RowCells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's related rows, read through a view. Its cells only tell whether a row has any. */
public final class RelatedList extends RelatedValue implements NestedRows {
    /** What a string takes beside its characters. */
    private static final int TEXT_BYTES = 40;

    private final RowView<?> view;
    private final Class<?> rowType;

    RelatedList(String table, String name, Related related, RowView<?> view, Class<?> rowType, Object written) {
        super(table, name, ColumnType.BOOLEAN, related, view.operands(), written);
        this.view = view;
        this.rowType = rowType;
    }

    @Override
    public Class<?> rowType() {
        return rowType;
    }

    /** A value of the view that overflows fails only when its row is built, as at the top of a query. */
    @Override
    public CellSource open(Evaluator evaluator) {
        return new Cells(new OtherRows(related(), List.of(), evaluator), evaluator).reportedTo(evaluator);
    }

    private final class Cells extends RelatedCells<RowsByKey> implements NestedRows.Source {
        private final CellSource[] sources;
        private final List<CellSource> fallible = new ArrayList<>(0);

        Cells(OtherRows other, Evaluator here) {
            super(codec(), null, other, here, false);
            this.sources = view.open(other.evaluator());
            for (CellSource source : sources) {
                if (source.canOverflow()) {
                    fallible.add(source);
                }
            }
        }

        @Override
        RelatedRows.Keyed<RowsByKey> summarize(Runs found) {
            RowsByKey byKey = new RowsByKey(other, found);
            return new RelatedRows.Keyed<>(byKey.keys(), byKey);
        }

        @Override
        long cellOf(@Nullable RowsByKey values, int number) {
            return number >= 0 ? 1 : 0;
        }

        @Override
        Extent extentOfValues() {
            return new Extent(0, 1, false, false);
        }

        @Override
        public List<?> rowsOf(int row) {
            RelatedRows.Place<RowsByKey> place = rows.find(row);
            if (place.number() < 0) {
                return List.of();
            }
            int[] ids = place.values().rowsOf(place.number());
            other.evaluator().allowance().takeForResult(ids.length * view.rowBytes() + textBytes(ids), "nested rows");
            Object[] built = new Object[ids.length];
            RowCells cells = new RowCells(sources, ids, ids.length);
            for (int i = 0; i < built.length; i++) {
                cells.next();
                for (CellSource source : fallible) {
                    source.check(cells.row());
                }
                built[i] = view.reader().read(cells);
            }
            return Collections.unmodifiableList(Arrays.asList(built));
        }

        /** A text or a collection that the table holds once is built anew for each row that has it. */
        private long textBytes(int[] ids) {
            long bytes = 0;
            for (CellSource source : sources) {
                for (int i = 0; source.isInterned() && i < ids.length; i++) {
                    bytes += source.isNull(ids[i])
                            ? 0
                            : TEXT_BYTES + source.pool().lengthOf((int) source.cell(ids[i]));
                }
            }
            return bytes;
        }
    }
}
