package io.colql.internal.operand;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.ValueType;
import io.colql.internal.util.Facades;
import java.util.BitSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A value for each row of a table. Operands that are equal have the same cells, so a query opens them once and joins
 * its comparisons of them.
 */
public interface Operand {
    /** Returns what results and plans call it. It holds none of the caller's values. */
    String name();

    ColumnType type();

    /** Returns what turns its cells into values, and places a comparison's literals among them. */
    Codec codec();

    /** Returns its cells in the evaluator's store. Callers ask {@link Evaluator#cellsOf}, which remembers them. */
    CellSource open(Evaluator evaluator);

    /** Adds the positions of the stored columns that it reads. */
    void addColumns(BitSet columns);

    /**
     * Passes on each other table that it, or an operand that it is made from, reads. An operation takes the versions of
     * them all at one moment, before it opens any operand.
     */
    default void forEachTable(Consumer<Object> action) {}

    /** Returns the least that testing it costs for what it reads in other tables, on the scale of a filter's cost. */
    default int joinCost() {
        return 0;
    }

    /** Adds, for a plan, the names of the values that it computes or looks up. */
    default void addComputed(Set<String> names) {}

    /** Returns the stored column whose converter, if it has one, applies to these values too. */
    default @Nullable StoredColumn origin() {
        return null;
    }

    /** Returns a caller's value, or literal, as its codec takes it. */
    default @Nullable Object toStored(@Nullable Object value) {
        StoredColumn origin = origin();
        return origin == null ? value : origin.toStored(value);
    }

    /** Returns the codec for an operand of this type, whose errors name it. */
    static Codec codecOf(ColumnType type, @Nullable String table, @Nullable String name) {
        return Codecs.of(valueTypeOf(type), table, name);
    }

    static ColumnType withoutNulls(ColumnType type) {
        return Facades.unwrap(type, ColumnType.class);
    }

    static ValueType valueTypeOf(ColumnType type) {
        ColumnType element = type.elementType();
        return ValueType.of(
                type.kind(),
                type.javaType(),
                type.scale(),
                type.values(),
                element == null ? null : valueTypeOf(element),
                type.isNullable());
    }

    /** Refuses a use that needs an order of the values, if they have none. */
    default void checkOrdered(String use) {
        if (type().elementType() != null) {
            throw codec().unsupported(use, "values that have an order");
        }
    }
}
