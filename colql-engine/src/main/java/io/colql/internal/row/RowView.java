package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Some operands of a table, read into rows of one class.
 *
 * @param columns null if one of them is {@link NestedRows}
 */
public record RowView<R>(Class<R> rowClass, @Nullable Schema columns, List<Operand> operands, RowReader<R> reader) {
    /** The least that a row in a list takes beside its cells: its id, a reference and an object. */
    private static final int ROW_BYTES = 24;

    /** Returns the view of some operands, with different names, as {@link Row}s. */
    public static RowView<Row> ofRows(List<? extends Operand> operands) {
        return new RowView<>(Row.class, schemaOf(operands), List.copyOf(operands), readerOf(operands));
    }

    /** Returns that view's reader alone. */
    public static RowReader<Row> readerOf(List<? extends Operand> operands) {
        RowValues.Names names = RowValues.Names.of(Lists.map(operands, Operand::name));
        Codec[] codecs = Lists.map(operands, Operand::codec).toArray(new Codec[0]);
        boolean nests = Lists.any(operands, NestedRows.class::isInstance);
        return row -> {
            @Nullable Object[] values = new Object[codecs.length];
            for (int i = 0; i < values.length; i++) {
                if (nests && operands.get(i) instanceof NestedRows) {
                    values[i] = NestedRows.read(i, row);
                } else {
                    values[i] = row.isNull(i) ? null : codecs[i].decode(row.source(i), row.row(), row.cell(i));
                }
            }
            return Row.of(RowValues.adopt(names, values));
        };
    }

    /**
     * Returns the view that fills a record's columns by name.
     *
     * @param isColumn whether a component that is itself a record stands for one operand
     * @param operandsOf gives an operand for each of the names of all the record's columns
     */
    public static <R> RowView<R> ofRecords(
            Class<R> type, Predicate<String> isColumn, Function<List<String>, List<? extends Operand>> operandsOf) {
        List<Component> components = Component.of(type, (path, record) -> isColumn.test(path));
        List<String> names =
                Component.leaves(components).stream().map(Component::path).toList();
        return ofRecords(type, components, operandsOf.apply(names));
    }

    /** Returns the view that fills each of a record's columns from the operand in the same place. */
    static <R> RowView<R> ofRecords(Class<R> type, List<Component> components, List<? extends Operand> operands) {
        return new RowView<>(
                type, schemaOf(operands), List.copyOf(operands), RecordReaders.of(type, components, operands));
    }

    /** Fails with {@code TYPE_MISMATCH} for nested rows. */
    public Schema schema() {
        if (columns == null) {
            String detail = "expected columns alone, got nested rows, which have no column type; select values instead";
            throw new ColqlException(ErrorCode.TYPE_MISMATCH, detail);
        }
        return columns;
    }

    /** Returns about the least that a row takes in a list. */
    public long rowBytes() {
        return ROW_BYTES + (long) Integer.BYTES * operands.size();
    }

    static @Nullable Schema schemaOf(List<? extends Operand> operands) {
        if (Lists.any(operands, NestedRows.class::isInstance)) {
            return null;
        }
        Schema.Builder schema = Schema.builder();
        operands.forEach(operand -> schema.column(operand.name(), operand.type()));
        return schema.build();
    }

    /** Returns the sources that the reader expects. */
    public CellSource[] open(Evaluator evaluator) {
        CellSource[] sources = new CellSource[operands.size()];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = evaluator.cellsOf(operands.get(i));
        }
        return sources;
    }
}
