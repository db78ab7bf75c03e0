package io.colql;

import io.colql.internal.expression.Accessors;
import io.colql.internal.expression.ColumnName;
import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Names columns. Import {@code col} statically: {@code col(Order::amount).gte(500)}.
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

    /** A reference to a record's accessor. */
    @FunctionalInterface
    public interface Accessor<T, V> extends Serializable {
        /** Returns the component's value. */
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
