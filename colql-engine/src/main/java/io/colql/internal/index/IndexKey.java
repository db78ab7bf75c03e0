package io.colql.internal.index;

import io.colql.internal.language.Alphabet;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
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
            return column.equals(key.operand()) && collation.equals(key.collation());
        }

        String name() {
            Alphabet alphabet = collation instanceof Alphabetical order ? order.alphabet() : null;
            boolean lower = alphabet == null ? collation == Collation.FOLDED : alphabet.ignoresCase();
            return (lower ? "lower(" + column.name() + ")" : column.name())
                    + (alphabet == null ? "" : " collate " + alphabet.locale().toLanguageTag());
        }
    }

    public String name() {
        return parts.stream().map(Part::name).collect(Collectors.joining("+"));
    }

    public int width() {
        return parts.size();
    }

    /** Returns whether it is a collection, whose rows are found by each of its elements. */
    public boolean isCollection() {
        return column(0).type().elementType() != null;
    }

    public List<StoredColumn> columns() {
        return parts.stream().map(Part::column).toList();
    }

    public StoredColumn column(int part) {
        return parts.get(part).column();
    }

    public boolean reads(int position) {
        return parts.stream().anyMatch(part -> part.column().position() == position);
    }

    public boolean isOn(List<StoredColumn> columns) {
        boolean same = columns.size() == width();
        for (int part = 0; same && part < width(); part++) {
            same = column(part).equals(columns.get(part));
        }
        return same;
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

    /** Returns the keys of one store's rows. */
    public RowKeys in(Store store) {
        return new RowKeys(this, store);
    }
}
