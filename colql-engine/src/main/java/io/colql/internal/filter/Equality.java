package io.colql.internal.filter;

import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Encoding;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * That a stored column has one of a few values.
 *
 * @param keys what stands for those values in any version of the table, as {@link #keyOf} gives it
 */
public record Equality(StoredColumn column, Set<Object> keys) {
    private static final int MOST_KEYS = 256;

    /** Returns those that every row that meets a criterion meets. */
    public static List<Equality> requiredBy(Criterion criterion) {
        if (criterion instanceof Combination both && both.all()) {
            return both.parts().stream()
                    .flatMap(part -> requiredBy(part).stream())
                    .toList();
        }
        Set<Object> keys = new HashSet<>();
        Operand operand = null;
        if (criterion instanceof ValueCriterion values
                && !values.excludes()
                && values.values().size() <= MOST_KEYS) {
            operand = values.operand();
            values.values().forEach(value -> keys.add(ByteBuffer.wrap(value)));
        } else if (criterion instanceof CellCriterion test && !test.matchesNull && areFew(test.cells)) {
            operand = test.operand.codec().encoding() == Encoding.INTERNED ? null : test.operand;
            for (int range = 0; range < test.cells.ranges(); range++) {
                LongStream.rangeClosed(test.cells.first(range), test.cells.last(range))
                        .forEach(keys::add);
            }
        }
        return operand instanceof StoredColumn column ? List.of(new Equality(column, keys)) : List.of();
    }

    private static boolean areFew(CellSet cells) {
        for (int range = 0; range < cells.ranges(); range++) {
            if (Long.compareUnsigned(cells.last(range) - cells.first(range), MOST_KEYS) > 0) {
                return false;
            }
        }
        return cells.size() <= MOST_KEYS;
    }

    /** Returns what stands for a row's value, or null if it has none. */
    public static @Nullable Object keyOf(ColumnData column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return column.isInterned() ? ByteBuffer.wrap(column.pool().value((int) column.cell(row))) : column.cell(row);
    }
}
