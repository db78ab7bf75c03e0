package io.colql.internal.table;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.language.Words;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.operand.Converter;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.operand.UnknownValues;
import io.colql.internal.row.Annotations;
import io.colql.internal.row.RowType;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a table is declared to have: its name, rows, converters, key, indexes and retention. A mistake is refused at once if the
 * columns are known by then, and otherwise when the shape is asked for. Not thread-safe.
 */
public final class TableLayout<T> {
    private record Declared(IndexKind kind, String name, String advice) {}

    private final RowType<T> type;
    private final Map<Class<?>, Converter> converters = new HashMap<>();
    private final Map<String, Object> analyzers = new HashMap<>();
    private final List<Declared> indexes = new ArrayList<>();
    private String name;
    /** Empty if the annotations give it. */
    private List<String> key = List.of();
    /** What is set on top of the annotations. */
    private Function<RetentionRule, RetentionRule> retention = Function.identity();

    public TableLayout(RowType<T> type) {
        this.type = type;
        this.name = type.defaultName();
        if (type.isSettled()) {
            annotatedRetention();
            indexesOf(shape());
        }
    }

    /** Reads them anew, since a converter that is added later keeps a record from being embedded. */
    private Annotations annotations() {
        return type.annotations(name, converters);
    }

    private RetentionRule annotatedRetention() {
        return RetentionRule.declaredBy(name, annotations().maxAges());
    }

    public void name(String table) {
        this.name = table;
    }

    public void converter(Converter converter) {
        converters.put(converter.javaType(), converter);
    }

    /** Sets the key's columns. One text such as {@code a+b} means the same as its parts. */
    public void key(List<String> columns) {
        Arguments.check(!columns.isEmpty(), "a key needs at least one column");
        check(columns, List.of());
        this.key = columns;
    }

    public void indexes(IndexKind kind, List<String> names) {
        String advice = kind == IndexKind.UNIQUE && names.size() > 1
                ? "; uniqueIndex makes an index for each name, and one over several columns is written "
                        + String.join("+", names)
                : "";
        List<Declared> more =
                names.stream().map(index -> new Declared(kind, index, advice)).toList();
        check(key, more);
        indexes.addAll(more);
    }

    public void analyzer(String column, Object analyzer) {
        if (type.isSettled()) {
            shape(key).column(column).useWords(Words.of(analyzer, name, column));
        }
        analyzers.put(column, analyzer);
    }

    public void retain(UnaryOperator<RetentionRule> change) {
        RetentionRule rule = change.apply(RetentionRule.KEEP_ALL);
        if (type.isSettled()) {
            rule.check(shape());
        }
        this.retention = retention.andThen(change);
    }

    public RetentionRule retentionOf(Shape<T> shape) {
        RetentionRule rule = retention.apply(annotatedRetention());
        rule.check(shape);
        return rule;
    }

    private void check(List<String> keyNames, List<Declared> declared) {
        if (type.isSettled()) {
            definitions(shape(keyNames), declared);
        }
    }

    public Shape<T> shape() {
        Shape<T> shape = shape(key);
        Map<String, Object> all = annotations().analyzers();
        all.putAll(analyzers);
        all.forEach((column, analyzer) -> shape.column(column).useWords(Words.of(analyzer, name, column)));
        return shape;
    }

    private Shape<T> shape(List<String> keyNames) {
        Shape<T> keyless = type.shape(name, converters, List.of());
        List<String> columns = (keyNames.isEmpty() ? annotations().key() : keyNames)
                .stream()
                        .flatMap(text ->
                                IndexDefinition.keyOf(keyless, IndexKind.UNIQUE, ColumnName.of(text))
                                        .columns()
                                        .stream())
                        .map(StoredColumn::name)
                        .toList();
        return columns.isEmpty() ? keyless : type.shape(name, converters, columns);
    }

    /** Returns the different indexes, that of the key first. */
    public List<IndexDefinition> indexesOf(Shape<T> shape) {
        Annotations annotations = annotations();
        List<Declared> all = new ArrayList<>();
        for (IndexKind kind : IndexKind.values()) {
            annotations.indexes(kind).forEach(index -> all.add(new Declared(kind, index, "")));
        }
        all.addAll(indexes);
        return definitions(shape, all);
    }

    /** Checks the finished table's key: the declared one, or else the only unique index. */
    public void checkKeyKeepsRowsApart(Shape<T> shape) {
        List<IndexDefinition> unique = indexesOf(shape).stream()
                .filter(definition -> definition.kind() == IndexKind.UNIQUE)
                .toList();
        for (StoredColumn column : unique.size() == 1 ? unique.get(0).key().columns() : shape.key()) {
            if (UnknownValues.of(column.type()) != null) {
                String detail = "a key cannot hold an enum with @UnknownValue, since different rows would become one;"
                        + " make the column a String";
                throw new ColqlException(ErrorCode.INVALID_SCHEMA, shape.table(), column.name(), detail, null);
            }
        }
    }

    private static List<IndexDefinition> definitions(Shape<?> shape, List<Declared> declared) {
        List<IndexDefinition> definitions = new ArrayList<>();
        if (!shape.key().isEmpty()) {
            definitions.add(IndexDefinition.ofKey(shape));
        }
        for (Declared index : declared) {
            IndexDefinition definition = IndexDefinition.of(shape, index.kind(), ColumnName.of(index.name()));
            if (definitions.stream().noneMatch(definition::isSameAs)) {
                definitions.forEach(definition::checkNamedApartFrom);
                definitions.add(definition.withAdvice(index.advice()));
            }
        }
        return definitions;
    }
}
