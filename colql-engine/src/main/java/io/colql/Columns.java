package io.colql;

import io.colql.internal.compute.Part;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.execute.Scope;
import io.colql.internal.expression.Accessors;
import io.colql.internal.expression.BucketTerm;
import io.colql.internal.expression.CallTerm;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.expression.TruncateTerm;
import io.colql.internal.expression.ValueTerm;
import io.colql.internal.relation.LookupTerm;
import io.colql.internal.relation.RelationTerm;
import io.colql.internal.search.SearchTerm;
import io.colql.internal.util.Arguments;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names columns, and computes values from them. Import {@code col} statically: {@code col(Order::amount).gte(500)}. A
 * component of an embedded record is {@code col(Product::price, Money::amount)}, or at any depth {@code
 * col("price.amount")}.
 *
 * <p>A typed column comes from a method reference to a record's accessor; a lambda or any other method is refused with
 * {@code INVALID_COLUMN}. The nested interfaces only let the compiler pick the column's class.
 */
@SuppressWarnings({"overloads", "FunctionalInterfaceClash"}) // An exact method reference picks by its return type.
public final class Columns {
    private Columns() {}

    /** Returns the column of this name, in whichever table it is used on. It is checked when it meets one. */
    public static NamedColumn col(String name) {
        return new NamedColumn(ColumnName.of(name));
    }

    /**
     * Returns the column of a boolean, enum, date, time, duration or UUID component, or of any other comparable one.
     */
    public static <T, V extends Comparable<? super V>> Column<T, V> col(Accessor<T, V> accessor) {
        return new Column<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code String} component. */
    public static <T> TextColumn<T> col(TextAccessor<T> accessor) {
        return new TextColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code byte} component. */
    public static <T> NumberColumn<T, Byte, Long> col(ByteAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code short} component. */
    public static <T> NumberColumn<T, Short, Long> col(ShortAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of an {@code int} component. */
    public static <T> NumberColumn<T, Integer, Long> col(IntAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code long} component. */
    public static <T> NumberColumn<T, Long, Long> col(LongAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code float} component. */
    public static <T> NumberColumn<T, Float, Double> col(FloatAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code double} component. */
    public static <T> NumberColumn<T, Double, Double> col(DoubleAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code BigDecimal} component. */
    public static <T> NumberColumn<T, BigDecimal, BigDecimal> col(DecimalAccessor<T> accessor) {
        return new NumberColumn<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a {@code Set} or {@code List} component. */
    public static <T, C extends Collection<E>, E> CollectionColumn<T, C, E> col(CollectionAccessor<T, C> accessor) {
        return new CollectionColumn<>(Accessors.resolve(accessor));
    }

    /**
     * Returns the column of a component that has a converter. Given an embedded record, it returns a name for all its
     * columns, which can be selected, set, indexed and tested for null.
     */
    public static <T, V> Column<T, V> col(AnyAccessor<T, V> accessor) {
        return new Column<>(Accessors.resolve(accessor));
    }

    /** Returns the column of a component of an embedded record that is no text, number or collection. */
    public static <T, R, V> Column<T, V> col(AnyAccessor<T, R> outer, AnyAccessor<R, V> inner) {
        return new Column<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code String} component of an embedded record. */
    public static <T, R> TextColumn<T> col(AnyAccessor<T, R> outer, TextAccessor<R> inner) {
        return new TextColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code Set} or {@code List} component of an embedded record. */
    public static <T, R, C extends Collection<E>, E> CollectionColumn<T, C, E> col(
            AnyAccessor<T, R> outer, CollectionAccessor<R, C> inner) {
        return new CollectionColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code byte} component of an embedded record. */
    public static <T, R> NumberColumn<T, Byte, Long> col(AnyAccessor<T, R> outer, ByteAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code short} component of an embedded record. */
    public static <T, R> NumberColumn<T, Short, Long> col(AnyAccessor<T, R> outer, ShortAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of an {@code int} component of an embedded record. */
    public static <T, R> NumberColumn<T, Integer, Long> col(AnyAccessor<T, R> outer, IntAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code long} component of an embedded record. */
    public static <T, R> NumberColumn<T, Long, Long> col(AnyAccessor<T, R> outer, LongAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code float} component of an embedded record. */
    public static <T, R> NumberColumn<T, Float, Double> col(AnyAccessor<T, R> outer, FloatAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code double} component of an embedded record. */
    public static <T, R> NumberColumn<T, Double, Double> col(AnyAccessor<T, R> outer, DoubleAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns the column of a {@code BigDecimal} component of an embedded record. */
    public static <T, R> NumberColumn<T, BigDecimal, BigDecimal> col(
            AnyAccessor<T, R> outer, DecimalAccessor<R> inner) {
        return new NumberColumn<>(Accessors.resolve(outer).then(Accessors.resolve(inner)));
    }

    /** Returns a whole number, to begin a computed value with: {@code value(1).minus(col(Line::discount))}. */
    public static Constant value(long number) {
        return new Constant(new ValueTerm(number));
    }

    /** Returns a finite double for every row. */
    public static NumberColumn<Object, Double, Double> value(double number) {
        return new NumberColumn<>(new ValueTerm(number));
    }

    /** Returns a decimal of at most 18 digits for every row. */
    public static NumberColumn<Object, BigDecimal, BigDecimal> value(BigDecimal number) {
        return new NumberColumn<>(new ValueTerm(number));
    }

    /**
     * Rounds a number down to a multiple of a width: with 50, -1 gives -50 and 99 gives 50. Whole numbers need a whole
     * width.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} unless the width is above 0
     */
    public static <T, S extends Number> NumberColumn<T, S, S> bucket(NumberColumn<T, ?, S> column, Number width) {
        return new NumberColumn<>(BucketTerm.of(ColumnRef.termOf(column), width));
    }

    /** Rounds a number down to a multiple of a width. */
    public static NamedColumn bucket(NamedColumn column, Number width) {
        return new NamedColumn(BucketTerm.of(ColumnRef.termOf(column), width));
    }

    /**
     * Rounds a time, date or duration down to a multiple of a width, counted from 1970 in UTC. For the days or months
     * of a place, use {@code truncate}.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} unless the width is above 0
     */
    public static <T, V> Column<T, V> bucket(Column<T, V> column, Duration width) {
        return new Column<>(BucketTerm.of(ColumnRef.termOf(column), width));
    }

    /** Rounds a time, date or duration down to a multiple of a width, counted from 1970 in UTC. */
    public static NamedColumn bucket(NamedColumn column, Duration width) {
        return new NamedColumn(BucketTerm.of(ColumnRef.termOf(column), width));
    }

    /**
     * Returns the start of the unit that a date or local time lies in. Weeks begin on Monday.
     *
     * @param unit a {@code ChronoUnit} up to {@code YEARS}, or {@code IsoFields.QUARTER_YEARS}
     */
    public static <T, V> Column<T, V> truncate(Column<T, V> column, TemporalUnit unit) {
        return new Column<>(TruncateTerm.of(ColumnRef.termOf(column), unit, null));
    }

    /** Returns the start of the unit that a date or local time lies in. */
    public static NamedColumn truncate(NamedColumn column, TemporalUnit unit) {
        return new NamedColumn(TruncateTerm.of(ColumnRef.termOf(column), unit, null));
    }

    /**
     * Truncates an instant to the start of its hour, day or other unit in a time zone. An hour that is repeated when
     * the clocks go back counts as two hours. A day whose midnight was skipped begins when the clocks changed.
     */
    public static <T, V> Column<T, V> truncate(Column<T, V> column, TemporalUnit unit, ZoneId zone) {
        return new Column<>(TruncateTerm.of(ColumnRef.termOf(column), unit, Arguments.present(zone, "zone")));
    }

    /**
     * Truncates an instant to the start of its hour, day or other unit in a time zone. An hour that is repeated when
     * the clocks go back counts as two hours. A day whose midnight was skipped begins when the clocks changed.
     */
    public static NamedColumn truncate(NamedColumn column, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(TruncateTerm.of(ColumnRef.termOf(column), unit, Arguments.present(zone, "zone")));
    }

    /** Begins a {@link Choice} with a constant, such as an enum, for the rows that meet a condition. */
    public static <T, V> Choice.OfValues<T, V> when(Condition<T> condition, V value) {
        return new Choice.OfValues<>(Choice.first(condition, value, false));
    }

    /** Begins a {@link Choice} with a column, for the rows that meet a condition. */
    public static <T, V> Choice.OfValues<T, V> when(Condition<T> condition, Column<? super T, V> value) {
        return new Choice.OfValues<>(Choice.first(condition, value, false));
    }

    /** Begins a {@link Choice} with a text, for the rows that meet a condition. */
    public static <T> Choice.OfText<T> when(Condition<T> condition, String value) {
        return new Choice.OfText<>(Choice.first(condition, value, false));
    }

    /** Begins a {@link Choice} with a column of text, for the rows that meet a condition. */
    public static <T> Choice.OfText<T> when(Condition<T> condition, TextColumn<? super T> value) {
        return new Choice.OfText<>(Choice.first(condition, value, false));
    }

    /** Begins a {@link Choice} with a column of numbers, for the rows that meet a condition. */
    public static <T, V, S extends Number> Choice.OfNumbers<T, S> when(
            Condition<T> condition, NumberColumn<? super T, V, S> value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with a whole number, for the rows that meet a condition. */
    public static <T> Choice.OfNumbers<T, Long> when(Condition<T> condition, long value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with a whole number, for the rows that meet a condition. */
    public static <T> Choice.OfNumbers<T, Long> when(Condition<T> condition, Constant value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with a double, for the rows that meet a condition. */
    public static <T> Choice.OfNumbers<T, Double> when(Condition<T> condition, double value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with a decimal, for the rows that meet a condition. */
    public static <T> Choice.OfNumbers<T, BigDecimal> when(Condition<T> condition, BigDecimal value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with any number, for the rows that meet a condition. */
    public static <T> Choice.OfNumbers<T, Number> when(Condition<T> condition, Number value) {
        return new Choice.OfNumbers<>(Choice.first(condition, value, true));
    }

    /** Begins a {@link Choice} with a named column, for the rows that meet a condition. */
    public static <T> Choice.Named when(Condition<T> condition, NamedColumn value) {
        return new Choice.Named(Choice.first(condition, value, true));
    }

    /** Returns a field of a date or local time, such as {@code ChronoField.YEAR}. Monday is day 1 of the week. */
    public static <T> NumberColumn<T, Integer, Long> part(Column<T, ?> column, TemporalField field) {
        return new NumberColumn<>(CallTerm.of(new Part(field, null), List.of(ColumnRef.termOf(column))));
    }

    /** Returns a field of an instant, such as its hour, in a time zone. */
    public static <T> NumberColumn<T, Integer, Long> part(Column<T, ?> column, TemporalField field, ZoneId zone) {
        return new NumberColumn<>(
                CallTerm.of(new Part(field, Arguments.present(zone, "zone")), List.of(ColumnRef.termOf(column))));
    }

    /** Returns a field of a date or local time, such as {@code ChronoField.YEAR}. Monday is day 1 of the week. */
    public static NamedColumn part(NamedColumn column, TemporalField field) {
        return new NamedColumn(CallTerm.of(new Part(field, null), List.of(ColumnRef.termOf(column))));
    }

    /** Returns a field of an instant, such as its hour, in a time zone. */
    public static NamedColumn part(NamedColumn column, TemporalField field, ZoneId zone) {
        return new NamedColumn(
                CallTerm.of(new Part(field, Arguments.present(zone, "zone")), List.of(ColumnRef.termOf(column))));
    }

    /**
     * Looks up a value in another table: it finds the row whose {@linkplain TableView#key() key} equals {@code key},
     * and gives null if there is none. A query reads one version of that table. The key and the value may be look-ups
     * themselves.
     *
     * <p>A query fails with {@code UNIQUE_INDEX_REQUIRED} if that table has no key of one column, and with {@code
     * TYPE_MISMATCH} if the two keys hold different kinds of value.
     */
    public static <T, O, V> Column<T, V> lookup(
            ColumnRef<? super T, ?> key, TableView<O> table, Column<? super O, V> value) {
        return new Column<>(lookupTerm(Collections.singletonList(key), table, value));
    }

    /** Looks up text in another table. */
    public static <T, O> TextColumn<T> lookup(
            ColumnRef<? super T, ?> key, TableView<O> table, TextColumn<? super O> value) {
        return new TextColumn<>(lookupTerm(Collections.singletonList(key), table, value));
    }

    /** Looks up a number in another table. */
    public static <T, O, V, S extends Number> NumberColumn<T, V, S> lookup(
            ColumnRef<? super T, ?> key, TableView<O> table, NumberColumn<? super O, V, S> value) {
        return new NumberColumn<>(lookupTerm(Collections.singletonList(key), table, value));
    }

    /** Looks up a set or a list in another table. */
    public static <T, O, C extends Collection<E>, E> CollectionColumn<T, C, E> lookup(
            ColumnRef<? super T, ?> key, TableView<O> table, CollectionColumn<? super O, C, E> value) {
        return new CollectionColumn<>(lookupTerm(Collections.singletonList(key), table, value));
    }

    /** Looks up a column of another table by its name. */
    public static NamedColumn lookup(ColumnRef<?, ?> key, TableView<?> table, NamedColumn value) {
        return new NamedColumn(lookupTerm(Collections.singletonList(key), table, value));
    }

    /** Looks up a value in a table whose key has several columns, by a value for each. */
    public static <O> NamedColumn lookup(
            List<? extends ColumnRef<?, ?>> key, TableView<O> table, ColumnRef<? super O, ?> value) {
        return new NamedColumn(lookupTerm(key, table, value));
    }

    /**
     * Returns a word search for the text that a user typed. Name up to 16 columns, the most important first. Each holds
     * text, or a set or list of texts. It needs {@code org.apache.lucene:lucene-analysis-icu}.
     *
     * @throws ColqlException {@code LIMIT_EXCEEDED} for more than 1,000 characters or, in a query, 64 words
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> Search<T> search(String text, ColumnRef<? super T, ?>... columns) {
        return new Search<>(SearchTerm.of(text, ColumnRef.terms(Arguments.listOf(columns, "columns"))));
    }

    /** Returns a search for the words of a text in a list of columns. */
    public static <T> Search<T> search(String text, List<? extends ColumnRef<? super T, ?>> columns) {
        return new Search<>(SearchTerm.of(text, ColumnRef.terms(columns)));
    }

    private static Term lookupTerm(List<? extends ColumnRef<?, ?>> key, TableView<?> table, ColumnRef<?, ?> value) {
        return LookupTerm.of(ColumnRef.terms(key), scopeOf(table), ColumnRef.termOf(value));
    }

    /**
     * Returns a one-to-many relation: for each row, the rows of another table whose {@code otherKey} equals its {@code
     * key}. Either key may be computed. With an index on {@code otherKey}, a query of a few rows need not scan the
     * other table.
     *
     * <p>A query fails with {@code TYPE_MISMATCH} if the two keys hold different kinds of value.
     */
    public static <T, O> Relation<T, O> related(
            ColumnRef<? super T, ?> key, TableView<O> table, ColumnRef<? super O, ?> otherKey) {
        return related(Collections.singletonList(key), table, Collections.singletonList(otherKey));
    }

    /**
     * Relates rows by several columns, which must all be equal.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} if the lists are empty or differ in length
     */
    public static <T, O> Relation<T, O> related(
            List<? extends ColumnRef<? super T, ?>> key,
            TableView<O> table,
            List<? extends ColumnRef<? super O, ?>> otherKey) {
        return new Relation<>(RelationTerm.of(ColumnRef.terms(key), scopeOf(table), ColumnRef.terms(otherKey)));
    }

    private static Scope<?> scopeOf(TableView<?> table) {
        return Arguments.present(table, "table").query().query.run(RowQuery::scope);
    }

    /** A reference to the accessor of a component of any type. */
    @FunctionalInterface
    public interface AnyAccessor<T, V> extends Serializable {
        /** Returns the component's value. */
        @Nullable
        V get(T row);
    }

    /** A reference to the accessor of a {@code Set} or a {@code List}. */
    @FunctionalInterface
    public interface CollectionAccessor<T, C extends Collection<?>> extends AnyAccessor<T, C> {}

    /** A reference to the accessor of a comparable component, such as an enum or a time. */
    @FunctionalInterface
    public interface Accessor<T, V> extends AnyAccessor<T, V> {}

    /** A reference to the accessor of a {@code String}. */
    @FunctionalInterface
    public interface TextAccessor<T> extends Accessor<T, String> {}

    /** A reference to the accessor of a {@code byte}. */
    @FunctionalInterface
    public interface ByteAccessor<T> extends Accessor<T, Byte> {}

    /** A reference to the accessor of a {@code short}. */
    @FunctionalInterface
    public interface ShortAccessor<T> extends Accessor<T, Short> {}

    /** A reference to the accessor of an {@code int}. */
    @FunctionalInterface
    public interface IntAccessor<T> extends Accessor<T, Integer> {}

    /** A reference to the accessor of a {@code long}. */
    @FunctionalInterface
    public interface LongAccessor<T> extends Accessor<T, Long> {}

    /** A reference to the accessor of a {@code float}. */
    @FunctionalInterface
    public interface FloatAccessor<T> extends Accessor<T, Float> {}

    /** A reference to the accessor of a {@code double}. */
    @FunctionalInterface
    public interface DoubleAccessor<T> extends Accessor<T, Double> {}

    /** A reference to the accessor of a {@code BigDecimal}. */
    @FunctionalInterface
    public interface DecimalAccessor<T> extends Accessor<T, BigDecimal> {}
}
