package io.colql.internal.relation;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each row here with the rows of another table that have the same key. A null relates to nothing.
 *
 * @param keys operands of this table
 * @param otherKeys one of the other table for each of those
 */
public record Link(List<Operand> keys, OtherTable other, List<Operand> otherKeys) {
    /** Fails with {@code TYPE_MISMATCH} if a key cannot equal its counterpart. */
    static Link checked(List<Operand> keys, OtherTable other, List<Operand> otherKeys, String use) {
        for (int part = 0; part < keys.size(); part++) {
            ColumnType wanted = otherKeys.get(part).type();
            if (keys.get(part).type().elementType() != null) {
                throw keys.get(part).codec().unsupported(use, "a key with one value for each row");
            }
            if (!KeyTranslation.isPossible(keys.get(part).type(), wanted)) {
                throw keys.get(part).codec().unsupported(use, "values like " + wanted);
            }
        }
        return new Link(keys, other, otherKeys);
    }

    /** Returns it without the keys here. An operand compares those as its inputs, and doing so twice would multiply. */
    Link farEnd() {
        return new Link(List.of(), other, otherKeys);
    }

    Version versionIn(Evaluator evaluator) {
        return evaluator.versionOf(other, Version.class);
    }

    /** Returns some operands as columns, or null if one is computed. */
    static @Nullable List<StoredColumn> stored(List<Operand> operands) {
        List<StoredColumn> columns = new ArrayList<>(operands.size());
        for (Operand operand : operands) {
            if (!(operand instanceof StoredColumn column)) {
                return null;
            }
            columns.add(column);
        }
        return columns;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A snapshot equals another by its contents, which is slow to tell.
    public boolean equals(@Nullable Object object) {
        return object instanceof Link that
                && other == that.other
                && keys.equals(that.keys)
                && otherKeys.equals(that.otherKeys);
    }

    @Override
    public int hashCode() {
        return 31 * keys.hashCode() + otherKeys.hashCode();
    }
}
