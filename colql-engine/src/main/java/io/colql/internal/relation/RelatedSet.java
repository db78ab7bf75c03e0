package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.type.CollectionCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The different values of a row's related rows, nulls aside, as a set. */
final class RelatedSet extends RelatedValue {
    RelatedSet(String table, String name, Related related, Operand value, Object written) {
        super(table, name, setOf(value), related, List.of(value), written);
    }

    private static ColumnType setOf(Operand value) {
        StoredColumn origin = value.origin();
        boolean fits = switch (value.type().kind()) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, DICTIONARY, STRING, UUID ->
                origin == null || origin.converter() == null;
            default -> false;
        };
        if (!fits) {
            throw value.codec()
                    .unsupported("values", "text, enums, whole numbers or UUIDs without a converter (rows takes any)");
        }
        return ColumnType.set(Operand.withoutNulls(value.type()));
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        // Each row has one set, and so there can be no more of them.
        GrowingPool sets = new GrowingPool(evaluator.store().rowLimit() + 1, evaluator.allowance());
        return new Cells(sets, new OtherRows(related(), values(), evaluator), evaluator).reportedTo(evaluator);
    }

    /**
     * @param codes by a key's number, the code of its set plus one, or 0 until it is asked for. Threads may race to
     *     set one, since they agree
     */
    private record Sets(RowsByKey rows, int[] codes) {}

    private final class Cells extends RelatedCells<Sets> {
        private final GrowingPool sets;
        private final CellSource elements;
        private final int emptySet;

        Cells(GrowingPool sets, OtherRows other, Evaluator here) {
            super(codec(), sets.view(), other, here, false);
            this.sets = sets;
            this.elements = other.evaluator().cellsOf(values().get(0));
            this.emptySet = sets.intern(new byte[0]);
        }

        @Override
        RelatedRows.Keyed<Sets> summarize(Runs found) {
            RowsByKey byKey = new RowsByKey(other, found);
            return new RelatedRows.Keyed<>(
                    byKey.keys(), new Sets(byKey, new int[byKey.keys().size()]));
        }

        @Override
        long cellOf(@Nullable Sets values, int number) {
            if (values == null || number < 0) {
                return emptySet;
            }
            int known = values.codes[number];
            if (known == 0) {
                known = sets.intern(setOf(values.rows.rowsOf(number))) + 1;
                values.codes[number] = known;
            }
            return known - 1L;
        }

        private byte[] setOf(int[] ids) {
            long[] cells = new long[ids.length];
            elements.readCells(ids, ids.length, cells);
            int count = 0;
            for (int i = 0; i < ids.length; i++) {
                cells[count] = cells[i];
                count += elements.isNull(ids[i]) ? 0 : 1;
            }
            Arrays.sort(cells, 0, count);
            CollectionCodec collection = (CollectionCodec) codec;
            List<byte[]> members = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                if (i == 0 || cells[i] != cells[i - 1]) {
                    members.add(
                            elements.isInterned()
                                    ? elements.pool().value((int) cells[i])
                                    : collection.bytesOf(cells[i]));
                }
            }
            return collection.join(members);
        }

        @Override
        Extent extentOfValues() {
            return new Extent(0, pool().size() - 1L, false, false);
        }
    }
}
