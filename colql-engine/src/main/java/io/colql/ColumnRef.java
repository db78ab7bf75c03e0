package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.compute.Call;
import io.colql.internal.compute.Operation;
import io.colql.internal.expression.ArithmeticTerm;
import io.colql.internal.expression.CallTerm;
import io.colql.internal.expression.ChoiceTerm;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import io.colql.internal.expression.ValueTerm;
import io.colql.internal.util.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a column, or a value computed for each row: a typed {@link Column}, a {@link NamedColumn} or a {@link
 * Constant}. Two references to one column are equal, and so are two values that were built the same way.
 *
 * @param <T> the rows that have this column
 * @param <V> its values
 */
public abstract sealed class ColumnRef<T, V> permits Column, NamedColumn, Constant {
    final Term term;

    ColumnRef(Term term) {
        this.term = term;
    }

    /**
     * Returns the column's name. That of a computed value is its formula, without numbers, unless {@code as} gave one.
     */
    public final String name() {
        return term.name();
    }

    /** Returns a column by a name that is checked only when it meets a table, inside that operation's guard. */
    static NamedColumn named(String name) {
        return new NamedColumn(new ColumnName(name, null));
    }

    static Term termOf(ColumnRef<?, ?> column) {
        return Arguments.present(column, "column").term;
    }

    static List<Term> terms(List<? extends ColumnRef<?, ?>> columns) {
        return Arguments.copyOf(columns, "columns").stream()
                .map(ColumnRef::termOf)
                .toList();
    }

    final Term with(Operation operation, ColumnRef<?, ?> other) {
        return ArithmeticTerm.of(term, operation, termOf(other));
    }

    final Term with(Operation operation, Number number) {
        return ArithmeticTerm.of(term, operation, new ValueTerm(number));
    }

    final Term with(Operation operation, Duration duration) {
        return ArithmeticTerm.of(term, operation, new ValueTerm(duration));
    }

    /** Returns the term of a column, or of a constant. */
    static Term termOfAny(Object value) {
        return value instanceof ColumnRef<?, ?> column ? column.term : new ValueTerm(value);
    }

    /** Applies a function to this and to some more columns or constants. */
    final Term call(Call call, Object... others) {
        Stream<Term> more = Arguments.listOf(others, "values").stream().map(ColumnRef::termOfAny);
        return CallTerm.of(call, Stream.concat(Stream.of(term), more).toList());
    }

    final Term withFallback(Object fallback) {
        return ChoiceTerm.orElse(term, termOfAny(fallback));
    }

    /** A literal may be another column. */
    final <R> Condition<R> test(Operator operator, Object... literals) {
        for (int i = 0; i < literals.length; i++) {
            if (literals[i] instanceof ColumnRef<?, ?> column) {
                literals[i] = column.term;
            }
        }
        return new Condition<>(Expression.compare(term, operator, literals));
    }

    final <R> Condition<R> testAll(Operator operator, Iterable<?> literals) {
        return new Condition<>(Expression.compare(term, operator, literals));
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ColumnRef<?, ?> that && term.equals(that.term);
    }

    @Override
    public final int hashCode() {
        return term.hashCode();
    }

    @Override
    @JsonValue
    public final String toString() {
        return term.name();
    }
}
