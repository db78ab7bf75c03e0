package io.colql.internal.index;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Messages;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.stream.Collectors;

/** What an index finds or orders rows by: one or more columns, each in an order. */
public record IndexKey(List<Part> parts) {
    /** One column of a key. */
    public record Part(StoredColumn column, Collation collation) {
        /** Returns whether this is what a sort key orders by, in either direction. */
        public boolean orders(SortKey key) {
            return column.equals(key.operand()) && collation == key.collation();
        }
    }

    public String name() {
        return parts.stream().map(part -> part.column().name()).collect(Collectors.joining("+"));
    }

    public int width() {
        return parts.size();
    }

    public StoredColumn column(int part) {
        return parts.get(part).column();
    }

    public boolean reads(int position) {
        return parts.stream().anyMatch(part -> part.column().position() == position);
    }

    /** Returns the earlier rows whose key an editor may have changed, perhaps some of them twice. */
    public IntList updatedRows(StoreEditor editor) {
        IntList rows = editor.updatedRows(column(0).position());
        for (int part = 1; part < width(); part++) {
            rows = new IntArrayList(rows);
            rows.addAll(editor.updatedRows(column(part).position()));
        }
        return rows;
    }

    /** Reads a row's key into a <b>tuple</b> of one number for each part, or returns false if a part is null. */
    public boolean read(Store store, int row, long[] tuple) {
        for (int part = 0; part < tuple.length; part++) {
            ColumnData cells = column(part).in(store);
            if (cells.isNull(row)) {
                return false;
            }
            tuple[part] = cells.key(row);
        }
        return true;
    }

    /** Returns whether a proposed row is live in the store, and has this tuple there. */
    public boolean isHeldBy(Store store, int row, long[] tuple) {
        boolean held = row >= 0 && row < store.rowLimit() && store.isLive(row);
        for (int part = 0; held && part < tuple.length; part++) {
            ColumnData cells = column(part).in(store);
            held = !cells.isNull(row) && cells.key(row) == tuple[part];
        }
        return held;
    }

    /** Returns the error for a row that has the key of another. */
    public ColqlException duplicate(String table, Store store, int row) {
        String values = parts.stream()
                .map(part -> Messages.describe(
                        part.column().codec().read(part.column().in(store), row)))
                .collect(Collectors.joining(", "));
        return new ColqlException(
                ErrorCode.DUPLICATE_KEY,
                table,
                name(),
                "expected a unique value, got a second row with " + values,
                null);
    }

    /** Returns the keys of one store's rows. */
    public RowKeys in(Store store) {
        return new RowKeys(this, store);
    }
}
