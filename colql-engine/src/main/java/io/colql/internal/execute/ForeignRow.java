package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.compute.Formula;
import io.colql.internal.index.IndexKey;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.util.Allowance;
import io.colql.internal.version.Version;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The id of the row of another table whose key a row has, or null. All look-ups by the same key share it. */
final class ForeignRow extends Formula {
    private final Scope<?> other;
    private final List<StoredColumn> keyColumns;

    /** Stands for a scope in comparisons, as itself and not by its contents. */
    private record Same(Scope<?> scope) {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(@Nullable Object object) {
            return object instanceof Same that && scope == that.scope;
        }

        @Override
        public int hashCode() {
            return scope.shape().table().hashCode();
        }
    }

    private ForeignRow(String table, String name, List<Operand> keys, Scope<?> other, List<StoredColumn> keyColumns) {
        super(table, name, ColumnType.INT32.nullable(), keys, List.of(new Same(other), keyColumns));
        this.other = other;
        this.keyColumns = keyColumns;
    }

    /** Fails if the other table has no key, or one that the operands do not fit. */
    static ForeignRow of(String table, String name, List<Operand> keys, Scope<?> other) {
        IndexKey key = RowKey.tableKey(other.shape(), other.version()).key();
        String wanted = "the key of table '" + other.shape().table() + "', " + key.name();
        if (key.width() != keys.size()) {
            String detail = "expected a value for each column of " + wanted + ", got " + keys.size();
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, table, name, detail, null);
        }
        for (int part = 0; part < keys.size(); part++) {
            if (!KeyTranslation.isPossible(
                    keys.get(part).type(), key.column(part).type())) {
                throw keys.get(part)
                        .codec()
                        .unsupported(
                                "a look-up by " + wanted + ",",
                                "values like " + key.column(part).type());
            }
        }
        return new ForeignRow(table, name, keys, other, key.columns());
    }

    Version versionFor(Evaluator evaluator) {
        return evaluator.versionOf(other, Version.class);
    }

    @Override
    public void forEachTable(Consumer<Object> action) {
        super.forEachTable(action);
        action.accept(other);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Version version = versionFor(evaluator);
        HashIndex index = version.unique(keyColumns);
        if (index == null) {
            throw codec().failure(ErrorCode.UNIQUE_INDEX_REQUIRED, "the index that it looks rows up by was dropped");
        }
        CellSource[] keys = inputs().stream().map(evaluator::cellsOf).toArray(CellSource[]::new);
        Allowance allowance = evaluator.allowance();
        KeyTranslation[] translations = new KeyTranslation[keys.length];
        Arrays.setAll(
                translations,
                part -> KeyTranslation.of(input(part), keys[part], keyColumns.get(part), version.store(), allowance));
        return new ForeignRowCells(codec(), keys, translations, index, version.store(), allowance);
    }
}
