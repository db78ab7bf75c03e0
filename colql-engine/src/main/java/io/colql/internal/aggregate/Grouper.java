package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the groups of rows that agree on some columns, in order of first sight, and remembers a row of each. */
final class Grouper {
    private final KeyNumbers[] columns;
    /** For each column after the first: the numbers of its pairings with the columns before it. */
    private final Long2IntOpenHashMap[] pairs;

    private final IntArrayList firstRows = new IntArrayList();
    private int[] groups = IntArrays.EMPTY_ARRAY;
    private int[] numbers = IntArrays.EMPTY_ARRAY;

    /** A column to group by. */
    record Key(CellSource column, KeyNumbers.Span span) {}

    Grouper(List<Key> keys) {
        this.columns = keys.stream()
                .map(key -> new KeyNumbers(key.column(), key.span()))
                .toArray(KeyNumbers[]::new);
        this.pairs = new Long2IntOpenHashMap[keys.size() - 1];
        Arrays.setAll(pairs, unused -> new Long2IntOpenHashMap());
    }

    int size() {
        return firstRows.size();
    }

    int firstRow(int group) {
        return firstRows.getInt(group);
    }

    @Nullable
    LaneTotals asBytes(Batch batch) {
        return columns.length == 1 ? columns[0].asBytes(batch) : null;
    }

    /** Returns each row's group, in a buffer that the next call reuses. */
    int[] assign(Batch batch) {
        int count = batch.size();
        groups = IntArrays.grow(groups, count, 0);
        columns[0].number(batch, groups);
        int known = columns[0].size();
        for (int column = 1; column < columns.length; column++) {
            numbers = IntArrays.grow(numbers, count, 0);
            columns[column].number(batch, numbers);
            Long2IntOpenHashMap seen = pairs[column - 1];
            for (int i = 0; i < count; i++) {
                groups[i] = KeyNumbers.numberIn(seen, (long) groups[i] << Integer.SIZE | numbers[i], seen.size());
            }
            known = seen.size();
        }
        for (int i = 0; firstRows.size() < known; i++) {
            if (groups[i] == firstRows.size()) {
                firstRows.add(batch.row(i));
            }
        }
        return groups;
    }

    /** Returns the group here of each group of another grouper, whose columns must include these. */
    int[] absorb(Grouper other) {
        IntArrayList mapping = new IntArrayList(other.size());
        RowCursor cursor = new ListCursor(other.firstRows.elements(), 0, other.size());
        for (Batch batch = new Batch(); cursor.next(batch); ) {
            mapping.addElements(mapping.size(), assign(batch), 0, batch.size());
        }
        return mapping.toIntArray();
    }
}
