package io.colql.internal.row;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.PendingRow;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.Codec;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps the components of a record to columns. */
final class RecordMapping<T> implements RowMapping<T> {
    private final RowView<T> view;
    private final MethodHandle writer;
    private final boolean checksRows;
    private final @Nullable StoredForm<T> storedForm;

    RecordMapping(Class<T> type, List<StoredColumn> columns) {
        this.view = RowView.ofRecords(type, columns);
        Codec[] codecs = columns.stream().map(StoredColumn::codec).toArray(Codec[]::new);
        this.writer = RecordHandles.writer(type, codecs);
        this.checksRows = !PlainRecords.isPlain(type);
        this.storedForm = checksRows ? StoredForm.of(type, codecs) : null;
    }

    @Override
    public RowView<T> view() {
        return view;
    }

    @Override
    public void write(StoreEditor editor, int row, T value, @Nullable T stored) {
        PendingRow cells = editor.pendingRow();
        try {
            writer.invokeExact(editor, cells, (Object) value, (Object) stored, stored != null);
        } catch (Throwable e) {
            throw RecordHandles.unchecked(e);
        }
        cells.writeTo(editor, row);
    }

    @Override
    public @Nullable Object valueOf(T value, StoredColumn column) {
        return RecordHandles.component(value, column.position());
    }

    @Override
    public T asStored(T value) {
        return storedForm == null ? value : storedForm.apply(value);
    }

    @Override
    public boolean checksRows() {
        return checksRows;
    }
}
