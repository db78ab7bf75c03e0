package io.colql.internal.row;

import static java.lang.invoke.MethodType.methodType;

import io.colql.ErrorCode;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.PendingRow;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes records apart into cells through method handles, so that a primitive component is never boxed. Each handle
 * takes the editor, the pending row, a value, the value that is stored now, and whether that is known.
 */
@SuppressWarnings("UnusedMethod") // The handles call them.
final class RecordWriters {
    private static final MethodHandle IS_NULL = RecordAccess.find(MethodHandles.lookup(), "isNull");
    private static final MethodHandle WRITE_BOOLEAN = RecordAccess.find(MethodHandles.lookup(), "writeBoolean");
    private static final MethodHandle WRITE_LONG = RecordAccess.find(MethodHandles.lookup(), "writeLong");
    private static final MethodHandle WRITE_DOUBLE = RecordAccess.find(MethodHandles.lookup(), "writeDouble");
    private static final MethodHandle WRITE_OBJECT = RecordAccess.find(MethodHandles.lookup(), "writeObject");
    private static final MethodHandle WRITE_THROUGH_COLUMN =
            RecordAccess.find(MethodHandles.lookup(), "writeThroughColumn");
    private static final MethodHandle WRITE_EMBEDDED = RecordAccess.find(MethodHandles.lookup(), "writeEmbedded");

    private RecordWriters() {}

    /** Returns the handle for a whole record. */
    static MethodHandle of(List<Component> components, List<StoredColumn> columns) {
        MethodHandle[] writers = components.stream()
                .map(component -> component(component, columns))
                .toArray(MethodHandle[]::new);
        return inSequence(writers, 0, writers.length);
    }

    private static MethodHandle component(Component component, List<StoredColumn> columns) {
        MethodHandle write = component.isEmbedded()
                ? MethodHandles.insertArguments(
                        WRITE_EMBEDDED, 0, component, columns, of(component.children(), columns))
                : column(component, columns.get(component.first()));
        MethodHandle get = RecordAccess.accessor(component.declared())
                .asType(methodType(write.type().parameterType(2), Object.class));
        MethodHandle getStored = MethodHandles.guardWithTest(IS_NULL, MethodHandles.empty(get.type()), get);
        return MethodHandles.filterArguments(write, 2, get, getStored);
    }

    private static MethodHandle column(Component component, StoredColumn column) {
        Class<?> type = component.type();
        if (type.isPrimitive()) {
            boolean floating = type == double.class || type == float.class;
            MethodHandle write = type == boolean.class ? WRITE_BOOLEAN : floating ? WRITE_DOUBLE : WRITE_LONG;
            return MethodHandles.dropArguments(
                    MethodHandles.insertArguments(write, 0, column.codec(), column.position()), 0, StoreEditor.class);
        }
        // The column of an embedded record is nullable even if its component is not.
        Codec codec = component.isRequired()
                ? Codecs.beside(column.codec(), column.codec().type().notNull())
                : column.codec();
        return column.converter() != null || codec.encoding() == Encoding.DETAILED
                ? MethodHandles.insertArguments(WRITE_THROUGH_COLUMN, 0, codec, column)
                : MethodHandles.insertArguments(WRITE_OBJECT, 0, codec, column.position());
    }

    /** Joins handles of one type into one that the compiler can inline whole, as a tree so that it is not deep. */
    private static MethodHandle inSequence(MethodHandle[] handles, int from, int to) {
        int middle = (from + to) >>> 1;
        return to - from == 1
                ? handles[from]
                : MethodHandles.foldArguments(inSequence(handles, middle, to), inSequence(handles, from, middle));
    }

    private static boolean isNull(@Nullable Object record) {
        return record == null;
    }

    private static void writeBoolean(
            CellCodec codec, int column, PendingRow row, boolean value, boolean stored, boolean known) {
        if (!known || value != stored) {
            row.set(column, codec.encode(value));
        }
    }

    private static void writeLong(CellCodec codec, int column, PendingRow row, long value, long stored, boolean known) {
        if (!known || value != stored) {
            row.set(column, codec.encodeLong(value));
        }
    }

    private static void writeDouble(
            CellCodec codec, int column, PendingRow row, double value, double stored, boolean known) {
        if (!known || Double.doubleToRawLongBits(value) != Double.doubleToRawLongBits(stored)) {
            row.set(column, codec.encodeDouble(value));
        }
    }

    private static void writeObject(
            Codec codec,
            int column,
            StoreEditor editor,
            PendingRow row,
            @Nullable Object value,
            @Nullable Object stored,
            boolean known) {
        if (known && value == stored) {
            return;
        }
        if (value == null) {
            codec.checkNullable();
            row.setNull(column);
        } else {
            row.set(
                    column,
                    codec instanceof CellCodec cells
                            ? cells.encode(value)
                            : codec.encode(editor.column(column), value));
        }
    }

    /** A converted value may be mutable, so it is written even if it is the very object that was read. */
    @SuppressWarnings("UnusedVariable") // All handles take the same parameters.
    private static void writeThroughColumn(
            Codec codec,
            StoredColumn column,
            StoreEditor editor,
            PendingRow row,
            @Nullable Object value,
            @Nullable Object stored,
            boolean known) {
        Object converted = column.toStored(value);
        if (converted != null && column.converter() != null) {
            // A value that could not be read back would make every query of its row fail.
            column.toComponent(codec.convert(converted));
        }
        codec.write(editor.column(column.position()), row.row(), converted);
    }

    private static void writeEmbedded(
            Component component,
            List<StoredColumn> columns,
            MethodHandle writer,
            StoreEditor editor,
            PendingRow row,
            @Nullable Object value,
            @Nullable Object stored,
            boolean known)
            throws Throwable {
        if (value == null) {
            for (int column = component.first(); column < component.end(); column++) {
                columns.get(column).codec().checkNullable();
                row.setNull(column);
            }
        } else {
            checkNotEmpty(component, columns, value);
            writer.invokeExact(editor, row, value, stored, known && stored != null);
        }
    }

    /** Refuses an embedded record of nothing but nulls, which would come back as null itself. */
    static void checkNotEmpty(Component component, List<StoredColumn> columns, Object record) {
        for (int child = 0; child < component.children().size(); child++) {
            if (component.children().get(child).type().isPrimitive() || RecordAccess.component(record, child) != null) {
                return;
            }
        }
        throw columns.get(component.first())
                .codec()
                .failure(
                        ErrorCode.NULL_VALUE,
                        "every component of " + component.path()
                                + " is null, which cannot be told from its being null itself; give null instead");
    }
}
