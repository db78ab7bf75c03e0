package io.colql;

import io.colql.internal.expression.ChoiceTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.filter.ConditionTerm;
import io.colql.internal.util.Arguments;
import java.util.List;

/**
 * A {@code CASE} expression under construction. Start it with {@code Columns.when}, add branches with {@code when}, and
 * end it with {@code otherwise}, which returns a column. Each row takes the value of the first branch whose condition
 * is true. An overflow in a branch that the row does not take is ignored.
 *
 * <p>The nested classes only carry the result's type from one call to the next. You need not name them.
 */
public abstract sealed class Choice {
    final ChoiceTerm term;

    private Choice(ChoiceTerm term) {
        this.term = term;
    }

    static ChoiceTerm first(Condition<?> condition, Object value, boolean widens) {
        return branch(new ChoiceTerm(List.of(), List.of(), widens), condition, value);
    }

    private static ChoiceTerm branch(ChoiceTerm earlier, Condition<?> condition, Object value) {
        Term test = new ConditionTerm(Arguments.present(condition, "condition").expression);
        return earlier.when(test, ColumnRef.termOfAny(value));
    }

    final ChoiceTerm branch(Condition<?> condition, Object value) {
        return branch(term, condition, value);
    }

    final Term last(Object value) {
        return term.otherwise(ColumnRef.termOfAny(value));
    }

    /** A choice of values of one class, such as enums or times. */
    public static final class OfValues<T, V> extends Choice {
        OfValues(ChoiceTerm term) {
            super(term);
        }

        /** Gives a constant for the remaining rows that meet a condition. */
        public <U extends T> OfValues<U, V> when(Condition<? super U> condition, V value) {
            return new OfValues<>(branch(condition, value));
        }

        /** Gives a column for the remaining rows that meet a condition. */
        public <U extends T> OfValues<U, V> when(Condition<? super U> condition, Column<? super U, V> value) {
            return new OfValues<>(branch(condition, value));
        }

        /** Gives a constant for the other rows. */
        public <U extends T> Column<U, V> otherwise(V value) {
            return new Column<>(last(value));
        }

        /** Gives a column for the other rows. */
        public <U extends T> Column<U, V> otherwise(Column<? super U, V> value) {
            return new Column<>(last(value));
        }

        /** Gives null for the other rows. */
        public <U extends T> Column<U, V> otherwiseNull() {
            return new Column<>(term);
        }
    }

    /** A choice of texts. */
    public static final class OfText<T> extends Choice {
        OfText(ChoiceTerm term) {
            super(term);
        }

        /** Gives a text for the remaining rows that meet a condition. */
        public <U extends T> OfText<U> when(Condition<? super U> condition, String value) {
            return new OfText<>(branch(condition, value));
        }

        /** Gives a column for the remaining rows that meet a condition. */
        public <U extends T> OfText<U> when(Condition<? super U> condition, TextColumn<? super U> value) {
            return new OfText<>(branch(condition, value));
        }

        /** Gives a text for the other rows. */
        public <U extends T> TextColumn<U> otherwise(String value) {
            return new TextColumn<>(last(value));
        }

        /** Gives a column for the other rows. */
        public <U extends T> TextColumn<U> otherwise(TextColumn<? super U> value) {
            return new TextColumn<>(last(value));
        }

        /** Gives null for the other rows. */
        public <U extends T> TextColumn<U> otherwiseNull() {
            return new TextColumn<>(term);
        }
    }

    /** A choice of numbers, which gives the kind of number that their sum would be. */
    public static final class OfNumbers<T, S extends Number> extends Choice {
        OfNumbers(ChoiceTerm term) {
            super(term);
        }

        /** Gives a column of the same kind of number for the remaining rows that meet a condition. */
        public <U extends T> OfNumbers<U, S> when(Condition<? super U> condition, NumberColumn<? super U, ?, S> value) {
            return new OfNumbers<>(branch(condition, value));
        }

        /** Gives a column of any kind of number for the remaining rows that meet a condition. */
        public <U extends T> OfNumbers<U, Number> when(Condition<? super U> condition, ColumnRef<? super U, ?> value) {
            return new OfNumbers<>(branch(condition, value));
        }

        /** Gives a whole number for the remaining rows that meet a condition. */
        public <U extends T> OfNumbers<U, S> when(Condition<? super U> condition, long value) {
            return new OfNumbers<>(branch(condition, value));
        }

        /** Gives a double for the remaining rows that meet a condition. */
        public <U extends T> OfNumbers<U, Double> when(Condition<? super U> condition, double value) {
            return new OfNumbers<>(branch(condition, value));
        }

        /** Gives any number for the remaining rows that meet a condition. */
        public <U extends T> OfNumbers<U, Number> when(Condition<? super U> condition, Number value) {
            return new OfNumbers<>(branch(condition, value));
        }

        /** Gives a column of the same kind of number for the other rows. */
        public <U extends T> NumberColumn<U, S, S> otherwise(NumberColumn<? super U, ?, S> value) {
            return new NumberColumn<>(last(value));
        }

        /** Gives a column of any kind of number for the other rows. */
        public <U extends T> NumberColumn<U, Number, Number> otherwise(ColumnRef<? super U, ?> value) {
            return new NumberColumn<>(last(value));
        }

        /** Gives a whole number for the other rows. */
        public <U extends T> NumberColumn<U, S, S> otherwise(long value) {
            return new NumberColumn<>(last(value));
        }

        /** Gives a double for the other rows. */
        public <U extends T> NumberColumn<U, Double, Double> otherwise(double value) {
            return new NumberColumn<>(last(value));
        }

        /** Gives any number for the other rows. */
        public <U extends T> NumberColumn<U, Number, Number> otherwise(Number value) {
            return new NumberColumn<>(last(value));
        }

        /** Gives null for the other rows. */
        public <U extends T> NumberColumn<U, S, S> otherwiseNull() {
            return new NumberColumn<>(term);
        }
    }

    /** A choice that began with a column named at run time. */
    public static final class Named extends Choice {
        Named(ChoiceTerm term) {
            super(term);
        }

        /** Gives a column or a constant for the remaining rows that meet a condition. */
        public Named when(Condition<?> condition, Object value) {
            return new Named(branch(condition, value));
        }

        /** Gives a column or a constant for the other rows. */
        public NamedColumn otherwise(Object value) {
            return new NamedColumn(last(value));
        }

        /** Gives null for the other rows. */
        public NamedColumn otherwiseNull() {
            return new NamedColumn(term);
        }
    }
}
