package io.colql.internal.relation;

import io.colql.internal.expression.Derived;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value of the row of another table whose key this row has.
 *
 * @param keys one for each column of that key
 */
public record LookupTerm(List<Term> keys, OtherTable other, Term value) implements Derived {
    public static Term of(List<Term> keys, OtherTable other, Term value) {
        return Derived.checked(new LookupTerm(keys.stream().map(Term::unnamed).toList(), other, value.unnamed()));
    }

    @Override
    public String name() {
        String key = RelationTerm.namesOf(keys);
        return "lookup(" + key + ", " + other.shape().table() + ", " + value.name() + ")";
    }

    @Override
    public List<Term> inputs() {
        return keys;
    }

    @Override
    public int operations() {
        return Derived.super.operations() + value.operations();
    }

    @Override
    public Operand apply(String table, List<Operand> inputs) {
        return new Lookup(table, name(), ForeignRow.of(table, name(), inputs, other), value.bind(other.shape()));
    }

    @Override
    public Object toCaller(Shape<?> shape, Object stored) {
        return value.toCaller(other.shape(), stored);
    }

    /** A table, a snapshot of it and a transaction on it are three tables. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object object) {
        return object instanceof LookupTerm that
                && other == that.other
                && keys.equals(that.keys)
                && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, value);
    }

    @Override
    public String toString() {
        return name();
    }
}
