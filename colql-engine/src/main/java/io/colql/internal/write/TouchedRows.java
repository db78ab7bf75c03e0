package io.colql.internal.write;

import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.Selection;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a commit left of the rows that it touched. Applied to other rows, it gives the same result whether or not they
 * have the commit already.
 *
 * <p>A key that is only a unique index may have a null. Such a row is known by all its values, and the rows that equal
 * it are replaced together.
 */
final class TouchedRows<T> {
    private final Shape<T> shape;
    private final List<StoredColumn> key;
    private final Set<List<?>> deletedKeys = new LinkedHashSet<>();
    private final Set<T> unkeyed = new HashSet<>();
    private final List<T> written = new ArrayList<>();

    TouchedRows(Scope<T> table, Commit commit, HashIndex index) {
        this.shape = table.shape();
        this.key = index.key().columns();
        for (T row : read(commit.before(), commit.oldRows())) {
            List<?> values = keyOf(row);
            if (values == null) {
                unkeyed.add(row);
            } else {
                deletedKeys.add(values);
            }
        }
        for (T row : read(commit.after(), commit.newRows())) {
            List<?> values = keyOf(row);
            if (values == null) {
                unkeyed.add(row);
            } else {
                deletedKeys.remove(values);
                written.add(row);
            }
        }
        if (!unkeyed.isEmpty()) {
            int[] equalRows = Selection.of(table, commit.after(), unkeyedRows()).rows();
            written.addAll(read(commit.after(), equalRows));
        }
    }

    long applyTo(WriteScope<T> scope) {
        for (List<?> values : deletedKeys) {
            Statements.edit(scope, "deleteByKey", new RowKey(null, values), RowEdit.deleting());
        }
        if (!unkeyed.isEmpty()) {
            Statements.edit(scope, "delete", unkeyedRows(), RowEdit.deleting());
        }
        return Statements.upsert(scope, written);
    }

    private QuerySpec<T> unkeyedRows() {
        List<Expression> nulls = key.stream()
                .map(column -> Expression.compare(ColumnName.of(column.name()), Operator.IS_NULL, List.of()))
                .toList();
        return QuerySpec.all(shape).where(Expression.any(nulls)).filter(unkeyed::contains);
    }

    private List<T> read(Version version, int[] rows) {
        return Arrays.stream(rows)
                .mapToObj(row -> shape.read(version.store(), row))
                .toList();
    }

    /** Returns a row's key, or null if a part of it is null. */
    private @Nullable List<?> keyOf(T row) {
        List<?> values = key.stream().map(column -> shape.valueOf(row, column)).toList();
        return values.contains(null) ? null : values;
    }
}
