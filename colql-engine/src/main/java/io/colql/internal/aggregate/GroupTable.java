package io.colql.internal.aggregate;

import io.colql.internal.compute.Gathered;
import io.colql.internal.compute.Pointers;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.RowId;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A query's groups as the rows of a store. Keys, aggregates and values computed from them can be opened on it. */
public final class GroupTable extends Evaluator {
    private final Origin origin;
    private final int[] firstRows;
    private Map<Operand, CellSource> copiedKeys = Map.of();
    private final AggregateCells[] results;

    /**
     * What was grouped.
     *
     * @param keys their cells among the rows
     * @param ascending whether the rows came in the order of their ids. If not, the groups are in order of first sight
     */
    record Origin(
            Evaluator rows, Map<Operand, CellSource> keys, List<AggregateOperand> aggregates, boolean ascending) {}

    GroupTable(Origin origin, int[] firstRows, AggregateCells[] results) {
        super(Store.adopt(new ColumnData[0], firstRows.length), origin.rows);
        this.origin = origin;
        this.firstRows = firstRows;
        this.results = results;
    }

    /** Returns each group's first row, in an array that must not be changed. */
    public int[] firstRows() {
        return firstRows;
    }

    public int size() {
        return firstRows.length;
    }

    /** A key's value is that of the group's first row. */
    @Override
    public CellSource cellsOf(Operand operand) {
        if (operand instanceof AggregateOperand) {
            return results[origin.aggregates.indexOf(operand)];
        }
        if (copiedKeys.containsKey(operand)) {
            return copiedKeys.get(operand);
        }
        CellSource key = origin.keys.get(operand);
        return key == null
                ? super.cellsOf(operand)
                : new Gathered(operand.codec(), new Pointers(firstRows), key, origin.rows.store());
    }

    /** Works out each group's computed keys once, for a caller that is about to read most of them again and again. */
    void copyComputedKeys() {
        Map<Operand, CellSource> copies = new HashMap<>();
        origin.keys.forEach((operand, key) -> {
            if (!(key instanceof ColumnData) && key.encoding() != Encoding.DETAILED) {
                copies.put(operand, copyOf(operand, key));
            }
        });
        copiedKeys = copies;
    }

    private CellSource copyOf(Operand operand, CellSource key) {
        AggregateCells copy = new AggregateCells(operand.codec(), key.isInterned() ? key.pool() : null, size());
        Frame frame = new Frame();
        for (int from = 0; from < size(); from += Layout.PAGE_ROWS) {
            frame.selectRows(firstRows, from, Math.min(size(), from + Layout.PAGE_ROWS));
            CellVector cells = frame.read(key);
            for (int i = 0; i < frame.size(); i++) {
                if (cells.isNull(i)) {
                    copy.setNull(from + i);
                } else {
                    copy.set(from + i, cells.cells()[i]);
                }
            }
        }
        return copy;
    }

    /** Returns cells that ascend in the order of the groups' first rows. */
    CellSource arrivals() {
        return origin.ascending ? new Pointers(firstRows) : RowId.OPERAND;
    }

    /** Returns a table of some of the groups, given in ascending order. */
    GroupTable pick(int[] groups) {
        if (groups.length == size()) {
            return this;
        }
        GroupTable picked = twin(groups.length);
        for (int i = 0; i < groups.length; i++) {
            picked.copy(this, groups[i], i);
        }
        return picked;
    }

    /** Joins one or more tables, and removes each from the list once it is copied, to free its memory. */
    static GroupTable concat(List<GroupTable> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        GroupTable all =
                parts.get(0).twin(parts.stream().mapToInt(GroupTable::size).sum());
        for (int next = 0; !parts.isEmpty(); ) {
            GroupTable part = parts.remove(parts.size() - 1);
            for (int group = 0; group < part.size(); group++) {
                all.copy(part, group, next++);
            }
        }
        return all;
    }

    private GroupTable twin(int size) {
        AggregateCells[] empty = new AggregateCells[results.length];
        Arrays.setAll(empty, i -> results[i].twin(size));
        return new GroupTable(origin, new int[size], empty);
    }

    private void copy(GroupTable twin, int from, int to) {
        firstRows[to] = twin.firstRows[from];
        for (int i = 0; i < results.length; i++) {
            results[i].copy(twin.results[i], from, to);
        }
    }
}
