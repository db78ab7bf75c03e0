package io.colql.internal.view;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.Row;
import io.colql.internal.compute.Numbers;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.language.Words;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Converter;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Annotations;
import io.colql.internal.row.RowType;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A view's columns, key and indexes, and the operand that fills each column. */
final class ViewLayout<R> {
    private final Shape<R> shape;
    private final List<Operand> operands;
    private final List<IndexDefinition> indexes = new ArrayList<>();
    private final BitSet sameTypes = new BitSet();

    /**
     * Fails if the rows do not fit the query.
     *
     * @param given the view's name, or null for that of its record
     * @param operands under the names of the view's columns, in their order
     * @param key operands that tell the rows apart, each of which must be among those
     */
    ViewLayout(
            Shape<?> source,
            Class<R> rowClass,
            @Nullable String given,
            List<Operand> operands,
            List<? extends Operand> key) {
        RowType<R> type = RowType.ofView(rowClass, operands);
        boolean hasOwnName = rowClass != Row.class && rowClass != source.rowType();
        String name = given != null ? given : hasOwnName ? type.defaultName() : source.table() + "View";
        Arguments.check(!name.isBlank(), "a table's name cannot be blank");
        Map<Class<?>, Converter> converters = new HashMap<>();
        for (Operand operand : operands) {
            StoredColumn origin = operand.origin();
            if (origin != null && origin.converter() != null) {
                converters.put(origin.converter().javaType(), origin.converter());
            }
        }
        List<String> keyNames =
                key.stream().map(part -> nameOf(part, operands, name)).toList();
        Limits.check(keyNames.size(), Limits.KEY_COLUMNS, "columns in the key of a view", name);
        this.shape = type.viewShape(name, converters, keyNames, operands);
        this.operands = operands;
        shape.columns().forEach(this::checkType);
        Annotations annotations = type.annotations(name, converters);
        boolean isOwnRecord = rowClass != source.rowType();
        useAnalyzers(isOwnRecord ? annotations.analyzers() : Map.of());
        addIndexes(annotations, isOwnRecord);
    }

    /** A column is searched as its value is in the query, unless the view's record declares an analyzer. */
    private void useAnalyzers(Map<String, Object> declared) {
        for (StoredColumn column : shape.columns()) {
            StoredColumn origin = operands.get(column.position()).origin();
            Words words = origin == null ? null : origin.words();
            if (words != null && column.type().supports(IndexKind.SEARCH)) {
                column.useWords(words);
            }
        }
        declared.forEach(
                (column, analyzer) -> shape.column(column).useWords(Words.of(analyzer, shape.table(), column)));
    }

    private static String nameOf(Operand part, List<Operand> operands, String view) {
        for (Operand operand : operands) {
            if (part.equals(operand instanceof Alias alias ? alias.operand() : operand)) {
                return operand.name();
            }
        }
        String detail = "a view tells its rows apart by " + part.name() + ", so it needs a column for that";
        throw new ColqlException(ErrorCode.INVALID_SCHEMA, view, part.name(), detail, null);
    }

    private void checkType(StoredColumn column) {
        ColumnType from = operands.get(column.position()).type();
        ColumnType to = column.type();
        boolean same = from.nullable().equals(to.nullable());
        sameTypes.set(column.position(), same);
        boolean losesDigits = from.kind() == to.kind() && to.scale() < from.scale();
        boolean mergesKeys = !same && shape.key().contains(column) && Numbers.isFloating(to);
        if (losesDigits || mergesKeys) {
            String detail = "the type " + to + " cannot hold each value of the query, which is " + from
                    + "; declare that type, or round the value";
            throw column.codec().failure(ErrorCode.TYPE_MISMATCH, detail);
        }
    }

    /** The record of the query's own table brings along a key and a retention that are that table's. */
    private void addIndexes(Annotations annotations, boolean isOwnRecord) {
        Set<StoredColumn> declared = new HashSet<>();
        annotations.key().forEach(path -> declared.addAll(shape.columnsUnder(path)));
        if (isOwnRecord && !declared.isEmpty() && !declared.equals(Set.copyOf(shape.key()))) {
            String detail = "a view's key is " + shape.key() + ", so @PrimaryKey can only be on exactly that";
            throw new ColqlException(ErrorCode.INVALID_SCHEMA, shape.table(), null, detail, null);
        }
        if (isOwnRecord && !annotations.maxAges().isEmpty()) {
            String detail = "a view has all the rows of its query, so put @ExpireAfter on the query's table";
            throw new ColqlException(ErrorCode.INVALID_SCHEMA, shape.table(), null, detail, null);
        }
        indexes.add(IndexDefinition.on(shape, IndexKind.UNIQUE, shape.key()));
        for (IndexKind kind : IndexKind.values()) {
            for (String name : annotations.indexes(kind)) {
                IndexDefinition index = IndexDefinition.of(shape, kind, ColumnName.of(name));
                if (indexes.stream().noneMatch(index::isSameAs)) {
                    indexes.add(index);
                }
            }
        }
    }

    Shape<R> shape() {
        return shape;
    }

    List<Operand> operands() {
        return operands;
    }

    List<IndexDefinition> indexes() {
        return indexes;
    }

    /** Returns whether a column has the type of its operand, so that a cell means the same in both. */
    boolean keepsType(StoredColumn column) {
        return sameTypes.get(column.position());
    }
}
