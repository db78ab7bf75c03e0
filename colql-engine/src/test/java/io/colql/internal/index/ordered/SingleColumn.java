package io.colql.internal.index.ordered;

import io.colql.ColumnType;
import io.colql.IndexKind;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.IndexKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Store;
import java.util.List;

/** Indexes and keys of a store that has one column, for tests below the level of tables. */
final class SingleColumn {
    static final IndexKey KEY = new IndexKey(
            List.of(new IndexKey.Part(new StoredColumn("test", 0, "key", ColumnType.INT64), Collation.KEYS)));
    static final IndexHandle SORTED = new IndexHandle(new IndexDefinition("test", IndexKind.SORTED, KEY, ""));

    private SingleColumn() {}

    static Store storeOf(long... cells) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(Encoding.EXACT), 0);
        for (int row = 0; row < cells.length; row++) {
            editor.set(row, cells[row]);
        }
        return Store.adopt(new ColumnData[] {editor.toColumn()}, cells.length);
    }
}
