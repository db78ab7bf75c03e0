package io.colql.internal.row;

import static java.lang.invoke.MethodType.methodType;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.PendingRow;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.FloatCodec;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and writes records through method handles, so that a primitive component is never boxed. */
@SuppressWarnings("UnusedMethod") // The handles call them.
final class RecordHandles {
    private static final MethodHandle READ_CELL = find("readCell");
    private static final MethodHandle READ_FLOAT = find("readFloat");
    private static final MethodHandle READ_DOUBLE = find("readDouble");
    private static final MethodHandle READ_VALUE = find("readValue");
    private static final MethodHandle READ_OBJECT = find("readObject");
    private static final MethodHandle READ_CONVERTED = find("readConverted");
    private static final MethodHandle IS_NULL = find("isNull");
    private static final MethodHandle WRITE_BOOLEAN = find("writeBoolean");
    private static final MethodHandle WRITE_LONG = find("writeLong");
    private static final MethodHandle WRITE_DOUBLE = find("writeDouble");
    private static final MethodHandle WRITE_OBJECT = find("writeObject");

    private static final ClassValue<MethodHandle[]> ACCESSORS = new ClassValue<>() {
        @Override
        protected MethodHandle[] computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .map(component -> accessor(component).asType(methodType(Object.class, Object.class)))
                    .toArray(MethodHandle[]::new);
        }
    };

    private RecordHandles() {}

    /** Returns a reader that fills each component from the operand in the same place. */
    @SuppressWarnings("unchecked")
    static <R> RowReader<R> reader(Class<R> type, List<? extends Operand> operands) {
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle build = constructor(type);
        // Each component in turn is computed from the trailing cells, and so drops out of the parameters.
        build = MethodHandles.dropArguments(build, components.length, RowCells.class);
        for (int i = components.length - 1; i >= 0; i--) {
            build = MethodHandles.foldArguments(
                    build, i, cellReader(components[i], operands.get(i).codec(), i));
        }
        MethodHandle handle = build.asType(methodType(Object.class, RowCells.class));
        return row -> {
            try {
                return (R) (Object) handle.invokeExact(row);
            } catch (Throwable e) {
                throw unchecked(e);
            }
        };
    }

    private static MethodHandle cellReader(RecordComponent component, Codec codec, int column) {
        Class<?> type = component.getType();
        MethodHandle read;
        if (RowType.boxed(type) != codec.type().javaType()
                || (type.isPrimitive() && codec.type().isNullable())) {
            read = MethodHandles.insertArguments(READ_CONVERTED, 0, codec, converter(component, codec), column);
        } else if (type.isPrimitive()) {
            MethodHandle primitive = type == double.class ? READ_DOUBLE : type == float.class ? READ_FLOAT : READ_CELL;
            read = MethodHandles.insertArguments(primitive, 0, column);
        } else {
            read = MethodHandles.insertArguments(
                    codec.type().isNullable() ? READ_OBJECT : READ_VALUE, 0, codec, column);
        }
        return MethodHandles.explicitCastArguments(read, methodType(type, RowCells.class));
    }

    /** Returns what fits a column's values to a component of another type: another number, an enum or its name. */
    private static UnaryOperator<@Nullable Object> converter(RecordComponent component, Codec source) {
        Class<?> from = source.type().javaType();
        Class<?> to = RowType.boxed(component.getType());
        boolean numbers = Number.class.isAssignableFrom(from) && Number.class.isAssignableFrom(to);
        boolean names = (from == String.class && to.isEnum()) || (from.isEnum() && to == String.class);
        if (from != to && !numbers && !names) {
            throw source.unsupported("component " + component.getName(), "a column of " + to.getSimpleName());
        }
        Codec target = Codecs.beside(
                source, Operand.codecOf(RowType.typeOf(component), null, null).type());
        return value -> {
            if (value == null) {
                target.checkNullable();
                return null;
            }
            return target.convert(value instanceof Enum<?> constant ? constant.name() : value);
        };
    }

    static MethodHandle writer(Class<?> type, Codec[] codecs) {
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle[] writers = new MethodHandle[components.length];
        Arrays.setAll(writers, column -> cellWriter(components[column], codecs[column], column));
        return inSequence(writers, 0, writers.length);
    }

    /** Returns a handle of (editor, pending row, record, stored record or null, whether there is one). */
    private static MethodHandle cellWriter(RecordComponent component, Codec codec, int column) {
        Class<?> type = component.getType();
        MethodHandle write = WRITE_OBJECT;
        if (type.isPrimitive()) {
            boolean floating = type == double.class || type == float.class;
            write = type == boolean.class ? WRITE_BOOLEAN : floating ? WRITE_DOUBLE : WRITE_LONG;
        }
        write = MethodHandles.insertArguments(write, 0, codec, column);
        write = type.isPrimitive() ? MethodHandles.dropArguments(write, 0, StoreEditor.class) : write;
        Class<?> widened = write.type().parameterType(2);
        MethodHandle get = accessor(component).asType(methodType(widened, Object.class));
        MethodHandle getStored = MethodHandles.guardWithTest(IS_NULL, MethodHandles.empty(get.type()), get);
        return MethodHandles.filterArguments(write, 2, get, getStored);
    }

    /** Joins handles of one type into one that the compiler can inline whole, as a tree so that it is not deep. */
    private static MethodHandle inSequence(MethodHandle[] handles, int from, int to) {
        int middle = (from + to) >>> 1;
        return to - from == 1
                ? handles[from]
                : MethodHandles.foldArguments(inSequence(handles, middle, to), inSequence(handles, from, middle));
    }

    static @Nullable Object component(Object record, int index) {
        try {
            return (Object) ACCESSORS.get(record.getClass())[index].invokeExact(record);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static long readCell(int column, RowCells row) {
        return row.cell(column);
    }

    private static float readFloat(int column, RowCells row) {
        return FloatCodec.toFloat(readCell(column, row));
    }

    private static double readDouble(int column, RowCells row) {
        return FloatCodec.toDouble(readCell(column, row));
    }

    private static Object readValue(Codec codec, int column, RowCells row) {
        return codec instanceof CellCodec cells
                ? cells.decode(row.cell(column))
                : codec.decode(row.source(column), row.cell(column));
    }

    private static @Nullable Object readObject(Codec codec, int column, RowCells row) {
        return row.isNull(column) ? null : readValue(codec, column, row);
    }

    private static @Nullable Object readConverted(
            Codec codec, UnaryOperator<@Nullable Object> converter, int column, RowCells row) {
        return converter.apply(readObject(codec, column, row));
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

    static MethodHandle constructor(Class<?> type) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return MethodHandles.lookup().unreflectConstructor(constructor);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw inaccessible(type, e);
        }
    }

    private static MethodHandle accessor(RecordComponent component) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return MethodHandles.lookup().unreflect(accessor);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw inaccessible(component.getDeclaringRecord(), e);
        }
    }

    private static ColqlException inaccessible(Class<?> type, Exception cause) {
        String detail = "cannot reach record " + type.getName() + "; in a named module, open its package to ColQL";
        return new ColqlException(ErrorCode.INVALID_SCHEMA, null, null, detail, cause);
    }

    private static MethodHandle find(String name) {
        Method method = Arrays.stream(RecordHandles.class.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        try {
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Rethrows what a record's own code threw, as it is. */
    @SuppressWarnings("unchecked")
    static <E extends Throwable> RuntimeException unchecked(Throwable thrown) throws E {
        throw (E) thrown;
    }
}
