package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.expression.Expression;
import io.colql.internal.util.Arguments;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test of a row, made by a column's comparisons. Nulls follow SQL: a comparison with a null cell is unknown, so is
 * its {@link #not()}, and a query keeps only the rows for which its condition is true.
 *
 * @param <T> the rows that it can test
 */
public final class Condition<T> {
    final Expression expression;

    Condition(Expression expression) {
        this.expression = expression;
    }

    /** Returns the condition that every row meets. */
    public static <T> Condition<T> always() {
        return new Condition<>(Expression.all(List.of()));
    }

    /** Returns the condition that all of these hold; with none, every row meets it. */
    public static <T> Condition<T> allOf(Collection<? extends Condition<? super T>> conditions) {
        return new Condition<>(Expression.all(expressions(conditions)));
    }

    /** Returns the condition that all of these hold; with none, every row meets it. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> Condition<T> allOf(Condition<? super T>... conditions) {
        return new Condition<>(Expression.all(expressions(Arguments.listOf(conditions, "conditions"))));
    }

    /** Returns the condition that one of these holds; with none, no row meets it. */
    public static <T> Condition<T> anyOf(Collection<? extends Condition<? super T>> conditions) {
        return new Condition<>(Expression.any(expressions(conditions)));
    }

    /** Returns the condition that one of these holds; with none, no row meets it. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> Condition<T> anyOf(Condition<? super T>... conditions) {
        return new Condition<>(Expression.any(expressions(Arguments.listOf(conditions, "conditions"))));
    }

    /** Returns the condition that both hold. */
    public <U extends T> Condition<U> and(Condition<? super U> other) {
        return new Condition<>(Expression.all(List.of(expression, Arguments.present(other, "condition").expression)));
    }

    /** Returns the condition that either holds. */
    public <U extends T> Condition<U> or(Condition<? super U> other) {
        return new Condition<>(Expression.any(List.of(expression, Arguments.present(other, "condition").expression)));
    }

    /** Returns the condition that this one is false. */
    public <U extends T> Condition<U> not() {
        return new Condition<>(expression.negate());
    }

    private static List<Expression> expressions(Collection<? extends Condition<?>> conditions) {
        return Arguments.copyOf(conditions, "conditions").stream()
                .map(condition -> condition.expression)
                .toList();
    }

    /** Returns whether the other was built the same way, from equal columns and values. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Condition<?> that && expression.equals(that.expression);
    }

    @Override
    public int hashCode() {
        return expression.hashCode();
    }

    /** Returns the condition without its values. */
    @Override
    @JsonValue
    public String toString() {
        return expression.toString();
    }
}
