package io.colql.internal.row;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.PendingRow;
import io.colql.internal.storage.StoreEditor;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps the components of a record to columns. */
final class RecordMapping<T> implements RowMapping<T> {
    private final Class<T> type;
    private final List<Component> components;
    private final List<StoredColumn> columns;
    private final RowView<T> view;
    private final MethodHandle writer;
    private final Map<String, Component> embedded = new HashMap<>();

    /** The columns whose values are checked, or adjusted, when a row is built. */
    private final BitSet checked = new BitSet();

    /** Those of them that may give back another value than they were given. */
    private final BitSet adjusted = new BitSet();

    RecordMapping(Class<T> type, List<Component> components, List<StoredColumn> columns) {
        this.type = type;
        this.components = components;
        this.columns = columns;
        this.view = RowView.ofRecords(type, components, columns);
        this.writer = RecordWriters.of(components, columns);
        noteConstructor(type, 0, columns.size());
        Component.all(components).filter(Component::isEmbedded).forEach(component -> {
            embedded.put(component.path(), component);
            noteConstructor(component.type(), component.first(), component.end());
            if (component.children().stream().anyMatch(Component::isRequired)) {
                checked.set(component.first(), component.end());
            }
        });
        columns.stream().filter(column -> column.converter() != null).forEach(column -> checked.set(column.position()));
    }

    private void noteConstructor(Class<?> record, int first, int end) {
        if (!PlainRecords.isPlain(record)) {
            checked.set(first, end);
            IntStream.range(first, end)
                    .filter(column -> columns.get(column).codec().type().adjustsValues())
                    .forEach(adjusted::set);
        }
    }

    @Override
    public RowView<T> view() {
        return view;
    }

    @Override
    public void write(StoreEditor editor, int row, T value, @Nullable T stored) {
        PendingRow cells = editor.pendingRow(row);
        try {
            writer.invokeExact(editor, cells, (Object) value, (Object) stored, stored != null);
        } catch (Throwable e) {
            throw RecordAccess.unchecked(e);
        }
        cells.writeTo(editor);
    }

    @Override
    public @Nullable Object valueOf(T value, StoredColumn column) {
        return Component.valueOf(components, value, column.position());
    }

    @Override
    public @Nullable List<@Nullable Object> takeApart(String path, @Nullable Object value) {
        Component component = embedded.get(path);
        if (component == null || (value != null && !component.type().isInstance(value))) {
            return null;
        }
        if (value != null) {
            RecordWriters.checkNotEmpty(component, columns, value);
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = component.first(); column < component.end(); column++) {
            values.add(value == null ? null : Component.valueOf(component.children(), value, column));
        }
        return values;
    }

    /** A constructor might refuse a time cut to microseconds though it took the caller's, and the row could never be read. */
    @Override
    public T asStored(T value) {
        return adjusted.isEmpty() ? value : type.cast(asStored(value, components));
    }

    private Object asStored(Object record, List<Component> parts) {
        @Nullable Object[] values = new Object[parts.size()];
        boolean changed = false;
        for (int i = 0; i < values.length; i++) {
            Component part = parts.get(i);
            Object value = RecordAccess.component(record, i);
            values[i] = value == null
                    ? null
                    : part.isEmbedded() ? asStored(value, part.children()) : asStored(value, columns.get(part.first()));
            changed |= values[i] != value;
        }
        return changed ? RecordAccess.construct(record.getClass(), values) : record;
    }

    private Object asStored(Object value, StoredColumn column) {
        if (!adjusted.get(column.position())) {
            return value;
        }
        Object given = Objects.requireNonNull(column.toStored(value));
        Object stored = column.codec().convert(given);
        return stored.equals(given) ? value : column.toComponent(stored);
    }

    @Override
    public boolean checks(BitSet written) {
        return checked.intersects(written);
    }
}
