package io.colql.internal.row;

import static java.lang.invoke.MethodType.methodType;

import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.RowCells;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.FloatCodec;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds records from cells through method handles, so that a primitive component is never boxed. */
@SuppressWarnings("UnusedMethod") // The handles call them.
final class RecordReaders {
    private static final MethodHandle READ_CELL = RecordAccess.find(MethodHandles.lookup(), "readCell");
    private static final MethodHandle READ_FLOAT = RecordAccess.find(MethodHandles.lookup(), "readFloat");
    private static final MethodHandle READ_DOUBLE = RecordAccess.find(MethodHandles.lookup(), "readDouble");
    private static final MethodHandle READ_VALUE = RecordAccess.find(MethodHandles.lookup(), "readValue");
    private static final MethodHandle READ_OBJECT = RecordAccess.find(MethodHandles.lookup(), "readObject");
    private static final MethodHandle READ_CONVERTED = RecordAccess.find(MethodHandles.lookup(), "readConverted");
    private static final MethodHandle ARE_NULL = RecordAccess.find(MethodHandles.lookup(), "areNull");

    private static final MethodHandle READ_NESTED = RecordAccess.find(MethodHandles.lookup(), "readNested");

    private RecordReaders() {}

    /** Returns a reader that fills each of a record's columns from the operand in the same place. */
    @SuppressWarnings("unchecked")
    static <R> RowReader<R> of(Class<R> type, List<Component> components, List<? extends Operand> operands) {
        MethodHandle handle =
                record(type, components, operands, false).asType(methodType(Object.class, RowCells.class));
        return row -> {
            try {
                return (R) (Object) handle.invokeExact(row);
            } catch (Throwable e) {
                throw RecordAccess.unchecked(e);
            }
        };
    }

    private static MethodHandle record(
            Class<?> type, List<Component> components, List<? extends Operand> operands, boolean embedded) {
        // Each component in turn is computed from the trailing cells, and so drops out of the parameters.
        MethodHandle build =
                MethodHandles.dropArguments(RecordAccess.constructor(type), components.size(), RowCells.class);
        for (int i = components.size() - 1; i >= 0; i--) {
            Component component = components.get(i);
            build = MethodHandles.foldArguments(
                    build,
                    i,
                    component.isEmbedded()
                            ? embedded(component, operands)
                            : column(component, operands.get(component.first()), embedded));
        }
        return build;
    }

    /** An embedded record is null where all its columns are. */
    private static MethodHandle embedded(Component component, List<? extends Operand> operands) {
        MethodHandle build = record(component.type(), component.children(), operands, true);
        return MethodHandles.guardWithTest(
                MethodHandles.insertArguments(ARE_NULL, 0, component.first(), component.end()),
                MethodHandles.empty(build.type()),
                build);
    }

    private static MethodHandle column(Component component, Operand operand, boolean embedded) {
        Class<?> type = component.type();
        Codec codec = operand.codec();
        int source = component.first();
        boolean refusesNull = codec.type().isNullable() && (type.isPrimitive() || (embedded && component.isRequired()));
        MethodHandle read;
        if (operand instanceof NestedRows nested) {
            if (type != List.class
                    || !ComponentTypes.elementOf(component.declared()).isAssignableFrom(nested.rowType())) {
                String detail =
                        "expected a component of type List<" + nested.rowType().getSimpleName()
                                + "> for these nested rows; for a list of another record, pass its class to rows";
                throw codec.failure(ErrorCode.TYPE_MISMATCH, detail);
            }
            read = MethodHandles.insertArguments(READ_NESTED, 0, source);
        } else if (refusesNull || !ComponentTypes.holds(component.declared(), operand.type())) {
            read = MethodHandles.insertArguments(
                    READ_CONVERTED, 0, codec, conversion(component, operand, refusesNull), source);
        } else if (type.isPrimitive()) {
            read = MethodHandles.insertArguments(
                    type == double.class ? READ_DOUBLE : type == float.class ? READ_FLOAT : READ_CELL, 0, source);
        } else {
            read = MethodHandles.insertArguments(
                    codec.type().isNullable() ? READ_OBJECT : READ_VALUE, 0, codec, source);
        }
        return MethodHandles.explicitCastArguments(read, methodType(type, RowCells.class));
    }

    /** Returns what fits an operand's values, and nulls, to a component. */
    private static UnaryOperator<@Nullable Object> conversion(
            Component component, Operand operand, boolean refusesNull) {
        Codec nulls = refusesNull
                ? Codecs.beside(operand.codec(), operand.codec().type().notNull())
                : operand.codec();
        StoredColumn column = operand.origin();
        if (column != null && column.converter() != null && column.converter().javaType() == component.type()) {
            return orNull(nulls, column::toComponent);
        }
        if (ComponentTypes.holds(component.declared(), operand.type())) {
            return orNull(nulls, UnaryOperator.identity());
        }
        Class<?> from = operand.type().javaType();
        Class<?> to = ComponentTypes.boxed(component.type());
        boolean numbers = Number.class.isAssignableFrom(from) && Number.class.isAssignableFrom(to);
        boolean names = (from == String.class && to.isEnum()) || (from.isEnum() && to == String.class);
        if (!numbers && !names) {
            throw operand.codec()
                    .unsupported(
                            "component " + component.declared().getName(),
                            "a column of "
                                    + component
                                            .declared()
                                            .getGenericType()
                                            .getTypeName()
                                            .replaceAll("\\w+[.$]", ""));
        }
        Codec target = Codecs.beside(operand.codec(), Operand.valueTypeOf(ComponentTypes.of(component.declared())));
        return orNull(target, value -> target.convert(value instanceof Enum<?> constant ? constant.name() : value));
    }

    private static UnaryOperator<@Nullable Object> orNull(Codec nulls, UnaryOperator<Object> conversion) {
        return value -> {
            if (value == null) {
                nulls.checkNullable();
                return null;
            }
            return conversion.apply(value);
        };
    }

    private static long readCell(int source, RowCells row) {
        return row.cell(source);
    }

    private static float readFloat(int source, RowCells row) {
        return FloatCodec.toFloat(readCell(source, row));
    }

    private static double readDouble(int source, RowCells row) {
        return FloatCodec.toDouble(readCell(source, row));
    }

    private static Object readValue(Codec codec, int source, RowCells row) {
        return codec.decode(row.source(source), row.row(), row.cell(source));
    }

    private static @Nullable Object readObject(Codec codec, int source, RowCells row) {
        return row.isNull(source) ? null : readValue(codec, source, row);
    }

    private static @Nullable Object readConverted(
            Codec codec, UnaryOperator<@Nullable Object> conversion, int source, RowCells row) {
        return conversion.apply(readObject(codec, source, row));
    }

    private static List<?> readNested(int source, RowCells row) {
        return NestedRows.read(source, row);
    }

    private static boolean areNull(int first, int end, RowCells row) {
        for (int source = first; source < end; source++) {
            if (!row.isNull(source)) {
                return false;
            }
        }
        return true;
    }
}
