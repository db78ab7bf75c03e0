package io.colql.internal.view;

import io.colql.ErrorCode;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.util.TupleNumbers;
import io.colql.internal.write.Draft;
import io.colql.internal.write.KeyedEditor;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes a query's rows into its view within one statement. A row keeps its place, and only cells that differ change. */
final class ViewEditor {
    private static final int NO_ROW = -1;

    private final ViewLayout<?> layout;
    private final List<StoredColumn> columns;
    private final List<StoredColumn> key;
    private final Store store;
    private final StoreEditor editor;
    private final HashIndex index;
    private final NullKeys nullKeys;
    private final long[] tuple;
    private final Frame frame = new Frame();
    private final IntArrayList written = new IntArrayList();
    private final IntArrayList removed = new IntArrayList();

    ViewEditor(ViewLayout<?> layout, Draft draft, NullKeys nullKeys) {
        this.layout = layout;
        this.columns = layout.shape().columns();
        this.key = layout.shape().key();
        this.store = draft.version().store();
        this.editor = draft.editor();
        this.index = Objects.requireNonNull(draft.version().unique(key));
        this.nullKeys = nullKeys;
        this.tuple = new long[key.size()];
    }

    /** Adds or replaces a row for each of some rows on which the view's operands open. No key may be put twice. */
    void put(Evaluator evaluator, int[] rows) {
        for (int from = 0; from < rows.length; from += Layout.PAGE_ROWS) {
            frame.selectRows(rows, from, Math.min(rows.length, from + Layout.PAGE_ROWS));
            int[] targets = find(evaluator, true);
            int[] order = inRowOrder(targets);
            for (int i = 0; i < columns.size(); i++) {
                StoredColumn column = columns.get(i);
                // The rows that were found by an exact key have it already.
                boolean isKnown = column.codec().encoding() == Encoding.EXACT && key.contains(column);
                if (!isKnown || targets[order[order.length - 1]] >= store.rowLimit()) {
                    write(column, evaluator, targets, order, isKnown ? store.rowLimit() : 0);
                }
            }
            int next = editor.nextRow();
            for (int target : targets) {
                next = Math.max(next, target + 1);
            }
            editor.endRows(next - editor.nextRow());
            written.addElements(written.size(), targets);
        }
    }

    /** Returns the positions of some rows by their ids, so that a write opens each page once. */
    private static int[] inRowOrder(int[] rows) {
        long[] ids = new long[rows.length];
        int[] positions = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            ids[i] = rows[i];
            positions[i] = i;
        }
        if (!RadixSort.isSorted(ids, 0, ids.length)) {
            new RadixSort().sort(ids, positions, 0, rows.length);
        }
        return positions;
    }

    private void write(StoredColumn column, Evaluator evaluator, int[] targets, int[] order, int firstRow) {
        CellSource source = open(column, evaluator);
        CellVector vector = frame.read(source);
        ColumnEditor cells = editor.column(column.position());
        for (int i : order) {
            if (targets[i] < firstRow) {
                continue;
            }
            if (vector.isNull(i)) {
                column.codec().write(cells, targets[i], null);
            } else if (column.codec().encoding() == Encoding.DETAILED) {
                column.codec().write(cells, targets[i], valueOf(column, source, vector, i));
            } else {
                cells.set(targets[i], cellOf(column, source, vector, i));
            }
        }
    }

    private CellSource open(StoredColumn column, Evaluator evaluator) {
        CellSource source = evaluator.cellsOf(layout.operands().get(column.position()));
        frame.check(source);
        return source;
    }

    /** Returns the cell that a value of the frame has in the view, or refuses the value. */
    private long cellOf(StoredColumn column, CellSource source, CellVector vector, int position) {
        long cell = vector.cells()[position];
        if (!layout.keepsType(column)) {
            return column.codec().encode(editor.column(column.position()), valueOf(column, source, vector, position));
        }
        if (!(column.codec() instanceof CellCodec codec)) {
            return editor.column(column.position()).pool().intern(source.pool().value((int) cell));
        }
        if (!codec.isValid(cell)) {
            throw codec.failure(ErrorCode.OVERFLOW, "a value does not fit the type " + column.type());
        }
        return cell;
    }

    private Object valueOf(StoredColumn column, CellSource source, CellVector vector, int position) {
        Codec codec = layout.operands().get(column.position()).codec();
        Object value = codec.decode(source, frame.row(position), vector.cells()[position]);
        return value instanceof Enum<?> constant ? constant.name() : value;
    }

    /** Returns the view's row for each row of the frame. If it has none, that is the next new one, or else -1. */
    private int[] find(Evaluator evaluator, boolean adds) {
        int count = frame.size();
        long[][] keys = new long[tuple.length][count];
        long[] nulls = new long[count];
        for (int part = 0; part < tuple.length; part++) {
            readKeys(part, evaluator, keys[part], nulls);
        }
        long[] found = new long[count];
        index.findAll(store, keys, count, found);
        int[] targets = new int[count];
        int next = editor.nextRow();
        for (int i = 0; i < count; i++) {
            int row = nulls[i] == 0
                    ? (int) found[i]
                    : findWithNulls(TupleNumbers.tupleAt(keys, i, tuple), nulls[i], adds ? next : NO_ROW);
            targets[i] = row < 0 && adds ? next++ : row;
        }
        return targets;
    }

    /** Reads one part of the frame's keys, and sets that part's bit for each row in which it is null. */
    private void readKeys(int part, Evaluator evaluator, long[] keys, long[] nulls) {
        StoredColumn column = key.get(part);
        CellSource source = open(column, evaluator);
        CellVector vector = frame.read(source);
        for (int i = 0; i < keys.length; i++) {
            if (vector.isNull(i)) {
                nulls[i] |= 1L << part;
            } else {
                keys[i] = column.in(store).keyOf(cellOf(column, source, vector, i));
            }
        }
    }

    private int findWithNulls(long[] cells, long nulls, int newRow) {
        LongArrayList whole = new LongArrayList(cells);
        whole.add(nulls);
        Map<LongArrayList, Integer> rows = nullKeys.in(store);
        Integer row = newRow == NO_ROW ? rows.get(whole) : rows.putIfAbsent(whole, newRow);
        return row == null ? NO_ROW : row;
    }

    /** Removes the rows with the keys of some rows, except those that the statement puts. */
    void removeUnlessPut(Evaluator evaluator, int[] rows) {
        for (int from = 0; from < rows.length; from += Layout.PAGE_ROWS) {
            frame.selectRows(rows, from, Math.min(rows.length, from + Layout.PAGE_ROWS));
            for (int row : find(evaluator, false)) {
                if (row >= 0) {
                    removed.add(row);
                }
            }
        }
    }

    /** Removes all rows, except those that the statement puts. */
    void removeAllUnlessPut() {
        store.liveRowIds().forEach(removed::add);
    }

    /** Passes the rows that were put through the record's constructor, and applies the removals. */
    void finish() {
        int[] kept = RowIds.distinct(written, editor.nextRow());
        construct(layout.shape(), kept);
        IntArrayList gone = new IntArrayList();
        int next = 0;
        for (int row : RowIds.distinct(removed, editor.nextRow())) {
            while (next < kept.length && kept[next] < row) {
                next++;
            }
            if (next == kept.length || kept[next] != row) {
                gone.add(row);
                nullKeys.remove(store, row);
            }
        }
        if (!gone.isEmpty()) {
            editor.delete(gone.toIntArray());
        }
    }

    /** Stores rows as the constructor leaves them. Each read passes them through it again, which must change nothing. */
    private <R> void construct(Shape<R> shape, int[] rows) {
        if (!KeyedEditor.construct(shape, key, editor, Arrays.stream(rows))) {
            return;
        }
        Store stored = editor.toStore();
        // A converter may store one value in several ways.
        List<StoredColumn> plain =
                columns.stream().filter(column -> column.converter() == null).toList();
        for (int row : rows) {
            StoredColumn changed = KeyedEditor.firstAdjusted(shape, plain, stored, row, shape.read(stored, row));
            if (changed != null) {
                String detail = "the record's constructor changes a value that it has made, so each read would "
                        + "change it again; compute the value in the query";
                throw changed.codec().failure(ErrorCode.SCHEMA_MISMATCH, detail);
            }
        }
    }
}
