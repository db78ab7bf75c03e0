package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Messages;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What never changes about a table: its name, its columns with their codecs, and how its rows are read and written. */
public final class Shape<T> {
    private final String table;
    private final Schema schema;
    private final Class<T> rowType;
    private final Codec[] codecs;
    private final RowValues.Names names;
    private final View<T> whole;
    private final RowWriter<T> writer;
    private final boolean constructorChecksRows;
    private final @Nullable StoredForm<T> storedForm;
    private final Map<Class<?>, View<?>> recordViews = new ConcurrentHashMap<>();

    /**
     * Some of a table's columns, read into rows of one class.
     *
     * @param columns their positions in the table
     */
    public record View<R>(Schema schema, int[] columns, RowReader<R> reader) {
        public R read(Store store, int row) {
            return reader.read(RowCells.at(store, columns, row));
        }
    }

    Shape(String table, Schema schema, Class<T> rowType) {
        this.table = table;
        this.schema = schema;
        this.rowType = rowType;
        this.names = RowValues.Names.of(schema.names());
        this.codecs = schema.names().stream()
                .map(name -> Codec.of(schema.type(name), table, name))
                .toArray(Codec[]::new);
        int[] all = IntStream.range(0, codecs.length).toArray();
        if (rowType.isRecord()) {
            this.whole = new View<>(schema, all, RecordHandles.reader(rowType, codecs, all));
            this.writer = RecordHandles.writer(rowType, codecs);
            this.constructorChecksRows = !PlainRecords.isPlain(rowType);
        } else {
            this.whole = new View<>(schema, all, row -> rowType.cast(readRow(names, all, row)));
            this.writer = (editor, row, value, stored) -> writeRow(editor, row, (Row) value);
            this.constructorChecksRows = false;
        }
        this.storedForm = constructorChecksRows ? StoredForm.of(rowType, codecs) : null;
    }

    public String table() {
        return table;
    }

    public Schema schema() {
        return schema;
    }

    public Class<T> rowType() {
        return rowType;
    }

    public int columnCount() {
        return codecs.length;
    }

    public Codec codec(int column) {
        return codecs[column];
    }

    public String nameOf(int column) {
        return names.list().get(column);
    }

    /** Returns a column's position, or refuses a name that is unknown or belongs to another record. */
    public int indexOf(ColumnName column) {
        Class<?> owner = column.owner();
        if (owner != null && owner != rowType) {
            String detail = "expected a column of " + rowType.getName() + ", got one of " + owner.getName();
            throw new ColqlException(ErrorCode.INVALID_COLUMN, table, column.name(), detail, null);
        }
        return indexOf(column.name());
    }

    public int indexOf(String name) {
        Integer position = names.positions().get(name);
        if (position == null) {
            throw Messages.unknownColumn(table, name, names.list());
        }
        return position;
    }

    public Store emptyStore() {
        return Store.adopt(
                Arrays.stream(codecs)
                        .map(codec -> ColumnData.empty(codec.encoding()))
                        .toArray(ColumnData[]::new),
                0);
    }

    public View<T> whole() {
        return whole;
    }

    /** Returns the view of these columns as {@link Row}s. */
    public View<Row> rows(int[] columns) {
        Schema selected = schemaOf(columns);
        RowValues.Names selectedNames = RowValues.Names.of(selected.names());
        return new View<>(selected, columns, row -> readRow(selectedNames, columns, row));
    }

    /** Returns the view of the columns that a record's components name. */
    @SuppressWarnings("unchecked")
    public <R> View<R> records(Class<R> type) {
        return (View<R>) recordViews.computeIfAbsent(type, unused -> {
            int[] columns = Arrays.stream(RowType.componentsOf(type))
                    .mapToInt(component -> indexOf(component.getName()))
                    .toArray();
            return new View<>(schemaOf(columns), columns, RecordHandles.reader(type, codecs, columns));
        });
    }

    private Schema schemaOf(int[] columns) {
        Schema.Builder selected = Schema.builder();
        for (int column : columns) {
            selected.column(nameOf(column), codecs[column].type());
        }
        return selected.build();
    }

    public T read(Store store, int row) {
        return whole.read(store, row);
    }

    /** Returns one column's value in a caller's row. */
    public @Nullable Object valueOf(T value, int column) {
        return checked(value) instanceof Row row ? row.get(nameOf(column)) : RecordHandles.component(value, column);
    }

    /** Replaces an existing row. */
    public void write(StoreEditor editor, int row, @Nullable T value) {
        writer.write(editor, row, checked(value), null);
    }

    /** Replaces each of some existing rows with a function of it. */
    public void rewrite(StoreEditor editor, Store store, int[] rows, UnaryOperator<T> function) {
        for (RowCells cells = new RowCells(store, whole.columns(), rows, rows.length); cells.hasNext(); ) {
            T stored = whole.reader().read(cells.next());
            writer.write(editor, cells.row(), checked(function.apply(stored)), stored);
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
    public boolean construct(StoreEditor editor, IntStream rows) {
        if (constructorChecksRows) {
            Store written = editor.toStore();
            rows.forEach(row -> write(editor, row, read(written, row)));
        }
        return constructorChecksRows;
    }

    private T checked(@Nullable T value) {
        if (value == null || !rowType.isInstance(value)) {
            ErrorCode code = value == null ? ErrorCode.NULL_VALUE : ErrorCode.TYPE_MISMATCH;
            throw Messages.refusal(code, table, null, "a row of type " + rowType.getSimpleName(), value);
        }
        return storedForm == null ? value : storedForm.apply(value);
    }

    private Row readRow(RowValues.Names rowNames, int[] columns, RowCells row) {
        @Nullable Object[] values = new Object[columns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.isNull(i) ? null : codecs[columns[i]].decode(row.column(i), row.cell(i));
        }
        return RowValues.adopt(rowNames, values);
    }

    private void writeRow(StoreEditor editor, int row, Row value) {
        int known = 0;
        for (int column = 0; column < codecs.length; column++) {
            known += value.containsKey(nameOf(column)) ? 1 : 0;
        }
        // Checked first, since a misspelt name would otherwise be reported as a missing value.
        if (known < value.size()) {
            value.keySet().forEach(this::indexOf);
        }
        for (int column = 0; column < codecs.length; column++) {
            codecs[column].write(editor.column(column), row, value.get(nameOf(column)));
        }
    }
}
