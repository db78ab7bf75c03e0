package io.colql.internal.row;

import io.colql.Row;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Messages;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps the entries of a {@link Row} to the columns of the same names. */
final class NamedMapping implements RowMapping<Row> {
    private final String table;
    private final List<StoredColumn> columns;
    private final RowView<Row> view;

    NamedMapping(String table, List<StoredColumn> columns) {
        this.table = table;
        this.columns = columns;
        this.view = RowView.ofRows(columns);
    }

    @Override
    public RowView<Row> view() {
        return view;
    }

    @Override
    public void write(StoreEditor editor, int row, Row value, @Nullable Row stored) {
        int known = 0;
        for (StoredColumn column : columns) {
            known += value.containsKey(column.name()) ? 1 : 0;
        }
        // Checked first, since a misspelt name would otherwise be reported as a missing value.
        if (known < value.size()) {
            value.keySet().forEach(this::checkKnown);
        }
        for (StoredColumn column : columns) {
            column.write(editor, row, value.get(column.name()));
        }
    }

    private void checkKnown(String name) {
        if (!view.schema().columns().containsKey(name)) {
            throw Messages.unknownColumn(table, name, view.schema().names());
        }
    }

    @Override
    public @Nullable Object valueOf(Row value, StoredColumn column) {
        return value.get(column.name());
    }
}
