package io.colql;

import io.colql.internal.compute.Operation;
import io.colql.internal.compute.Shift;
import io.colql.internal.compute.Until;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalUnit;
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

    /** Returns this value, or a constant where it is null. The constant must fit this column's type. */
    public Column<T, V> orElse(V fallback) {
        return new Column<>(withFallback(fallback));
    }

    /** Returns this value, or another column's where this one is null, as SQL's {@code COALESCE} does. */
    public final <U extends T> Column<U, V> orElse(Column<? super U, V> fallback, Void @Nullable ... none) {
        return new Column<>(withFallback(fallback));
    }

    /** Adds a duration to a time. */
    public final Column<T, V> plus(Duration duration) {
        return new Column<>(with(Operation.PLUS, duration));
    }

    /** Adds a column of durations to a time. */
    public final <U extends T> Column<U, V> plus(Column<? super U, Duration> duration) {
        return new Column<>(with(Operation.PLUS, duration));
    }

    /** Adds a number of units to a date or time. For an instant, a day is 24 hours. */
    public final Column<T, V> plus(long amount, TemporalUnit unit) {
        return new Column<>(call(new Shift(false, unit, null), amount));
    }

    /** Adds a number of units to an instant, with days and months as they are in a time zone. */
    public final Column<T, V> plus(long amount, TemporalUnit unit, ZoneId zone) {
        return new Column<>(call(new Shift(false, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Adds the number of units in a column of integers. For an instant, a day is 24 hours. */
    public final <U extends T> Column<U, V> plus(ColumnRef<? super U, ?> amount, TemporalUnit unit) {
        return new Column<>(call(new Shift(false, unit, null), amount));
    }

    /** Adds the number of units in a column of integers, with days and months as they are in a time zone. */
    public final <U extends T> Column<U, V> plus(ColumnRef<? super U, ?> amount, TemporalUnit unit, ZoneId zone) {
        return new Column<>(call(new Shift(false, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Subtracts a duration from a time. */
    public final Column<T, V> minus(Duration duration) {
        return new Column<>(with(Operation.MINUS, duration));
    }

    /** Subtracts a column of durations from a time. */
    public final <U extends T> Column<U, V> minus(Column<? super U, Duration> duration) {
        return new Column<>(with(Operation.MINUS, duration));
    }

    /** Subtracts a number of units from a date or time. For an instant, a day is 24 hours. */
    public final Column<T, V> minus(long amount, TemporalUnit unit) {
        return new Column<>(call(new Shift(true, unit, null), amount));
    }

    /** Subtracts a number of units from an instant, with days and months as they are in a time zone. */
    public final Column<T, V> minus(long amount, TemporalUnit unit, ZoneId zone) {
        return new Column<>(call(new Shift(true, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Subtracts the number of units in a column of integers. For an instant, a day is 24 hours. */
    public final <U extends T> Column<U, V> minus(ColumnRef<? super U, ?> amount, TemporalUnit unit) {
        return new Column<>(call(new Shift(true, unit, null), amount));
    }

    /** Subtracts the number of units in a column of integers, with days and months as they are in a time zone. */
    public final <U extends T> Column<U, V> minus(ColumnRef<? super U, ?> amount, TemporalUnit unit, ZoneId zone) {
        return new Column<>(call(new Shift(true, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Returns the duration from a date or time to another column, which is negative if that is earlier. */
    public final <U extends T> Column<U, Duration> until(ColumnRef<? super U, ?> end) {
        return new Column<>(call(new Until(null, null), end));
    }

    /** Counts the whole units from a date or time to another column, as {@code java.time} does. */
    public final <U extends T> NumberColumn<U, Long, Long> until(ColumnRef<? super U, ?> end, TemporalUnit unit) {
        return new NumberColumn<>(call(new Until(Arguments.present(unit, "unit"), null), end));
    }

    /** Counts the whole units from an instant to another column, with days and months as they are in a time zone. */
    public final <U extends T> NumberColumn<U, Long, Long> until(
            ColumnRef<? super U, ?> end, TemporalUnit unit, ZoneId zone) {
        return new NumberColumn<>(
                call(new Until(Arguments.present(unit, "unit"), Arguments.present(zone, "zone")), end));
    }

    /** Returns the duration from a date or time to a fixed time, which is negative if that is earlier. */
    public final Column<T, Duration> until(Temporal end) {
        return new Column<>(call(new Until(null, null), end));
    }

    /** Counts the whole units from a date or time to a fixed time, as {@code java.time} does. */
    public final NumberColumn<T, Long, Long> until(Temporal end, TemporalUnit unit) {
        return new NumberColumn<>(call(new Until(Arguments.present(unit, "unit"), null), end));
    }

    /** Counts the whole units from an instant to a fixed time, with days and months as they are in a time zone. */
    public final NumberColumn<T, Long, Long> until(Temporal end, TemporalUnit unit, ZoneId zone) {
        return new NumberColumn<>(
                call(new Until(Arguments.present(unit, "unit"), Arguments.present(zone, "zone")), end));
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

    /** Sets the column, in an update, to a value computed from the row as it was before. */
    public final <U extends T> Assignment<U> to(ColumnRef<? super U, ?> value, Void @Nullable ... none) {
        return Assignment.to(term, Arguments.present(value, "column"));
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
