package io.colql;

import io.colql.internal.expression.Accessors;
import io.colql.internal.expression.ColumnName;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Names columns. Import {@code col} statically: {@code col(Order::amount).gte(500)}. A component of an embedded
 * record is {@code col(Product::price, Money::amount)}, or at any depth {@code col("price.amount")}.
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

    /** Returns the column of a boolean, enum, date, time or UUID component. */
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

    /** Returns the column of any other component of an embedded record. */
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

    /** A reference to a record's accessor. */
    @FunctionalInterface
    public interface Accessor<T, V> extends AnyAccessor<T, V> {
        @Override
        @Nullable
        V get(T row);
    }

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
