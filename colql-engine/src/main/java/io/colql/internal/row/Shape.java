package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What never changes about a table: its name, its columns, and how its rows are read and written. */
public final class Shape<T> {
    private final String table;
    private final Class<T> rowType;
    private final List<StoredColumn> columns;
    private final Map<String, StoredColumn> byName = new HashMap<>();
    private final List<StoredColumn> key;
    private final RowMapping<T> mapping;
    private final RowView<T> whole;
    private final RecordViews recordViews = new RecordViews();

    Shape(String table, Class<T> rowType, List<StoredColumn> columns, List<String> key, RowMapping<T> mapping) {
        this.table = table;
        this.rowType = rowType;
        this.columns = columns;
        this.mapping = mapping;
        this.whole = mapping.view();
        columns.forEach(column -> byName.put(column.name(), column));
        this.key = key.stream().map(this::column).toList();
    }

    public String table() {
        return table;
    }

    public Schema schema() {
        return whole.schema();
    }

    public Class<T> rowType() {
        return rowType;
    }

    public List<StoredColumn> columns() {
        return columns;
    }

    /** Returns a column, or fails with {@code INVALID_COLUMN}. */
    public StoredColumn column(String name) {
        StoredColumn column = byName.get(Arguments.present(name, "column name"));
        if (column == null && hasPath(name)) {
            String inner = Messages.list(
                    columnsUnder(name).stream().map(StoredColumn::name).toList());
            throw new ColqlException(
                    ErrorCode.INVALID_COLUMN,
                    table,
                    name,
                    "is an embedded record; name one of its columns: " + inner,
                    null);
        }
        if (column == null) {
            throw Messages.unknownColumn(table, name, schema().names());
        }
        return column;
    }

    /** Returns the columns of the declared key, or none. */
    public List<StoredColumn> key() {
        return key;
    }

    public boolean hasColumn(String name) {
        return byName.containsKey(name);
    }

    /** Returns whether a name is that of a column or of an embedded record. */
    public boolean hasPath(String path) {
        return byName.containsKey(path) || mapping.takeApart(path, null) != null;
    }

    /** Returns the columns of the embedded record with this path, or else the one column of that name. */
    public List<StoredColumn> columnsUnder(String path) {
        return byName.containsKey(path) || !hasPath(path)
                ? List.of(column(path))
                : columns.stream()
                        .filter(column -> column.name().startsWith(path + "."))
                        .toList();
    }

    /** Returns a value for each of {@link #columnsUnder}: those in an embedded record, or else the value itself. */
    public List<@Nullable Object> takeApart(String path, @Nullable Object value) {
        List<@Nullable Object> values =
                byName.containsKey(path) ? Collections.singletonList(value) : mapping.takeApart(path, value);
        if (values == null) {
            throw Messages.refusal(ErrorCode.TYPE_MISMATCH, table, path, "the embedded record, or null", value);
        }
        return values;
    }

    /** Returns a value for each column of a key, from values among which a record stands for its columns. */
    public List<@Nullable Object> spread(List<StoredColumn> keyColumns, List<?> given) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Object value : given) {
            String path = value instanceof Record && values.size() < keyColumns.size()
                    ? keyColumns.get(values.size()).name()
                    : "";
            List<@Nullable Object> parts = null;
            while (parts == null && path.contains(".")) {
                path = path.substring(0, path.lastIndexOf('.'));
                parts = mapping.takeApart(path, value);
            }
            values.addAll(parts == null ? Collections.singletonList(value) : parts);
        }
        return values;
    }

    /** Returns an editor of a store without rows. */
    public StoreEditor newStore() {
        ColumnData[] empty = columns.stream()
                .map(column -> ColumnData.empty(column.codec().encoding()))
                .toArray(ColumnData[]::new);
        return new StoreEditor(table, Store.adopt(empty, 0));
    }

    public RowView<T> whole() {
        return whole;
    }

    /** Returns the view that fills each of a record's components from the operand of its name, or else the column. */
    public <R> RowView<R> records(Class<R> type, List<Operand> given) {
        return recordViews.of(type, given, table, byName::containsKey, this::column);
    }

    /** Returns the view that fills a record from chosen operands alone, as {@link RecordViews#ofChosen} does. */
    public <R> RowView<R> records(Class<R> type, List<String> whole, Function<List<String>, List<Operand>> operandsOf) {
        return recordViews.ofChosen(type, whole, table(), operandsOf);
    }

    public T read(Store store, int row) {
        return whole.reader().read(RowCells.at(store.columns(), row));
    }

    /** Returns one column's value in a caller's row, as its codec takes it. */
    public @Nullable Object valueOf(T value, StoredColumn column) {
        return column.toStored(mapping.valueOf(checked(value), column));
    }

    /** Returns {@link #valueOf} for each column, or refuses a record of another class. */
    public @Nullable Object[] valuesOf(Record row) {
        @SuppressWarnings("unchecked") // It is checked as each value is read.
        T typed = (T) row;
        return columns().stream().map(column -> valueOf(typed, column)).toArray();
    }

    /** Replaces an existing row. */
    public void write(StoreEditor editor, int row, @Nullable T value) {
        mapping.write(editor, row, checked(value), null);
    }

    /** Replaces each of some existing rows with a function of it. */
    public void rewrite(StoreEditor editor, Store store, int[] rows, UnaryOperator<T> function) {
        for (RowCells cells = new RowCells(store.columns(), rows, rows.length); cells.hasNext(); ) {
            T stored = whole.reader().read(cells.next());
            mapping.write(editor, cells.row(), checked(function.apply(stored)), stored);
        }
    }

    /** Adds a row, and returns its id. */
    public int append(StoreEditor editor, @Nullable T value) {
        int row = editor.nextRow();
        write(editor, row, value);
        editor.endRows(1);
        return row;
    }

    /**
     * Passes rows that were written cell by cell through the record's constructor, which may refuse or adjust them.
     * Otherwise a table could hold a row that can never be read, or that reads differently from how it is searched.
     *
     * @return whether there was such a constructor
     */
    public boolean construct(StoreEditor editor, IntStream rows, BitSet assigned) {
        boolean checks = mapping.checks(assigned);
        if (checks) {
            Store written = editor.toStore();
            rows.forEach(row -> write(editor, row, read(written, row)));
        }
        return checks;
    }

    /** Passes rows whose every column was written through the constructor. */
    public void construct(StoreEditor editor, IntStream rows) {
        BitSet all = new BitSet();
        all.set(0, columns.size());
        construct(editor, rows, all);
    }

    private T checked(@Nullable T value) {
        if (value == null || !rowType.isInstance(value)) {
            ErrorCode code = value == null ? ErrorCode.NULL_VALUE : ErrorCode.TYPE_MISMATCH;
            throw Messages.refusal(code, table, null, "a row of type " + rowType.getSimpleName(), value);
        }
        return mapping.asStored(value);
    }
}
