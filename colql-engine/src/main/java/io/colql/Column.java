package io.colql;

import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A record component as a column, from {@link Columns#col}, or a value computed from some. A comparison never matches a
 * null cell, as in SQL, and refuses null as its operand.
 *
 * @param <T> the record
 * @param <V> the component's type, boxed
 */
public sealed class Column<T, V> extends ColumnRef<T, V> permits NumberColumn, TextColumn, CollectionColumn {
    Column(Term term) {
        super(term);
    }

    /** Matches cells equal to the value. */
    public final Condition<T> eq(V value) {
        return test(Operator.EQ, value);
    }

    /** Matches cells that differ from the value. */
    public final Condition<T> ne(V value) {
        return test(Operator.NE, value);
    }

    /** Matches cells above the value. */
    public final Condition<T> gt(V value) {
        return test(Operator.GT, value);
    }

    /** Matches cells at or above the value. */
    public final Condition<T> gte(V value) {
        return test(Operator.GTE, value);
    }

    /** Matches cells below the value. */
    public final Condition<T> lt(V value) {
        return test(Operator.LT, value);
    }

    /** Matches cells at or below the value. */
    public final Condition<T> lte(V value) {
        return test(Operator.LTE, value);
    }

    /**
     * Matches cells equal to another column's in the same row. Any two numbers compare, and so do any two texts or
     * instants.
     *
     * @param none always left out, here and in the other comparisons of two columns. It keeps {@code eq(null)} from
     *     being ambiguous
     */
    public final <U extends T> Condition<U> eq(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.EQ, termOf(other));
    }

    /** Matches cells that differ from another column's in the same row. */
    public final <U extends T> Condition<U> ne(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.NE, termOf(other));
    }

    /** Matches cells above another column's in the same row. */
    public final <U extends T> Condition<U> gt(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.GT, termOf(other));
    }

    /** Matches cells at or above another column's in the same row. */
    public final <U extends T> Condition<U> gte(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.GTE, termOf(other));
    }

    /** Matches cells below another column's in the same row. */
    public final <U extends T> Condition<U> lt(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.LT, termOf(other));
    }

    /** Matches cells at or below another column's in the same row. */
    public final <U extends T> Condition<U> lte(ColumnRef<? super U, ?> other, Void @Nullable ... none) {
        return test(Operator.LTE, termOf(other));
    }

    /** Matches cells from {@code low} to {@code high}, both included. */
    public final Condition<T> between(V low, V high) {
        return test(Operator.BETWEEN, low, high);
    }

    /** Matches cells equal to one of the values; none if there are no values. */
    public final Condition<T> in(Collection<? extends V> values) {
        return testAll(Operator.IN, values);
    }

    /** Matches cells equal to none of the values; every row, null or not, if there are no values. */
    public final Condition<T> notIn(Collection<? extends V> values) {
        return testAll(Operator.NOT_IN, values);
    }

    /** Matches null cells. */
    public final Condition<T> isNull() {
        return test(Operator.IS_NULL);
    }

    /** Matches cells that are not null. */
    public final Condition<T> isNotNull() {
        return test(Operator.IS_NOT_NULL);
    }

    /** Returns this column under a name, which selected rows, groups and records know it by. */
    public Column<T, V> as(String name) {
        return new Column<>(NamedTerm.of(name, term));
    }

    /** Orders from the smallest value up, nulls last. */
    public final Sort<T> asc() {
        return Sort.by(term, false);
    }

    /** Orders from the largest value down, nulls last. */
    public final Sort<T> desc() {
        return Sort.by(term, true);
    }

    /** Sets the column to a value in an update. */
    public final Assignment<T> to(@Nullable V value) {
        return Assignment.to(term, value);
    }

    /**
     * Replaces each of the column's values, in an update, with a function of it. A null stays null, and the function
     * never sees one. Unlike a function of the whole row, this reads no other column, unless the record's constructor
     * has checks to make.
     */
    public final Assignment<T> map(Function<? super V, ? extends @Nullable V> function) {
        return Assignment.mapping(term, function);
    }
}
