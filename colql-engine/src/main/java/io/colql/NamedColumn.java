package io.colql;

import io.colql.internal.compute.Operation;
import io.colql.internal.compute.Shift;
import io.colql.internal.compute.Sign;
import io.colql.internal.compute.TextEdit;
import io.colql.internal.compute.TextLength;
import io.colql.internal.compute.Until;
import io.colql.internal.expression.DurationTerm;
import io.colql.internal.expression.ElementsOf;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.RoundTerm;
import io.colql.internal.expression.Term;
import io.colql.internal.util.Arguments;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.TemporalUnit;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column named at run time, from {@link Columns#col(String)}. It works on every table, and means what the same method
 * of {@link Column}, {@link NumberColumn}, {@link TextColumn} or {@link CollectionColumn} does. The name and the values
 * are checked as soon as they meet a table. An enum column takes its constants or their names. A comparison takes
 * another column in the place of a value.
 */
public final class NamedColumn extends ColumnRef<Object, Object> {
    NamedColumn(Term term) {
        super(term);
    }

    /** Matches cells equal to the value. */
    public <T> Condition<T> eq(Object value) {
        return test(Operator.EQ, value);
    }

    /** Matches cells that differ from the value. */
    public <T> Condition<T> ne(Object value) {
        return test(Operator.NE, value);
    }

    /** Matches cells above the value. */
    public <T> Condition<T> gt(Object value) {
        return test(Operator.GT, value);
    }

    /** Matches cells at or above the value. */
    public <T> Condition<T> gte(Object value) {
        return test(Operator.GTE, value);
    }

    /** Matches cells below the value. */
    public <T> Condition<T> lt(Object value) {
        return test(Operator.LT, value);
    }

    /** Matches cells at or below the value. */
    public <T> Condition<T> lte(Object value) {
        return test(Operator.LTE, value);
    }

    /** Matches cells from {@code low} to {@code high}, both included. */
    public <T> Condition<T> between(Object low, Object high) {
        return test(Operator.BETWEEN, low, high);
    }

    /** Matches cells equal to one of the values; none if there are no values. */
    public <T> Condition<T> in(Collection<?> values) {
        return testAll(Operator.IN, values);
    }

    /** Matches cells equal to none of the values; every row, null or not, if there are no values. */
    public <T> Condition<T> notIn(Collection<?> values) {
        return testAll(Operator.NOT_IN, values);
    }

    /** Matches null cells. */
    public <T> Condition<T> isNull() {
        return test(Operator.IS_NULL);
    }

    /** Matches cells that are not null. */
    public <T> Condition<T> isNotNull() {
        return test(Operator.IS_NOT_NULL);
    }

    /** Returns this column under a name, which selected rows, groups and records know it by. */
    public NamedColumn as(String name) {
        return new NamedColumn(NamedTerm.of(name, term));
    }

    /** Adds a column. */
    public NamedColumn plus(ColumnRef<?, ?> other) {
        return new NamedColumn(with(Operation.PLUS, other));
    }

    /** Adds a number. */
    public NamedColumn plus(Number number) {
        return new NamedColumn(with(Operation.PLUS, number));
    }

    /** Subtracts a column. */
    public NamedColumn minus(ColumnRef<?, ?> other) {
        return new NamedColumn(with(Operation.MINUS, other));
    }

    /** Subtracts a number. */
    public NamedColumn minus(Number number) {
        return new NamedColumn(with(Operation.MINUS, number));
    }

    /** Multiplies by a column. */
    public NamedColumn times(ColumnRef<?, ?> other) {
        return new NamedColumn(with(Operation.TIMES, other));
    }

    /** Multiplies by a number. */
    public NamedColumn times(Number number) {
        return new NamedColumn(with(Operation.TIMES, number));
    }

    /** Divides by a column. */
    public NamedColumn dividedBy(ColumnRef<?, ?> other) {
        return new NamedColumn(with(Operation.DIVIDED_BY, other));
    }

    /** Divides by a number. */
    public NamedColumn dividedBy(Number number) {
        return new NamedColumn(with(Operation.DIVIDED_BY, number));
    }

    /** Returns the absolute value. */
    public NamedColumn abs() {
        return new NamedColumn(call(new Sign(true)));
    }

    /** Returns the number multiplied by -1. */
    public NamedColumn negate() {
        return new NamedColumn(call(new Sign(false)));
    }

    /**
     * Rounds to a number of decimal places, from -18 to 18. Halves round away from zero. In {@code a.times(b).round(2)}
     * only the rounded result must fit 18 digits.
     */
    public NamedColumn round(int scale) {
        return new NamedColumn(RoundTerm.of(term, scale));
    }

    /** Returns this value, or the fallback where it is null. The fallback is a constant or another column. */
    public NamedColumn orElse(Object fallback) {
        return new NamedColumn(withFallback(fallback));
    }

    /** Adds a duration to a time. */
    public NamedColumn plus(Duration duration) {
        return new NamedColumn(with(Operation.PLUS, duration));
    }

    /** Adds a number of units to a date or time. For an instant, a day is 24 hours. */
    public NamedColumn plus(long amount, TemporalUnit unit) {
        return new NamedColumn(call(new Shift(false, unit, null), amount));
    }

    /** Adds a number of units to an instant, with days and months as they are in a time zone. */
    public NamedColumn plus(long amount, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(call(new Shift(false, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Adds the number of units in a column of integers. For an instant, a day is 24 hours. */
    public NamedColumn plus(ColumnRef<?, ?> amount, TemporalUnit unit) {
        return new NamedColumn(call(new Shift(false, unit, null), amount));
    }

    /** Adds the number of units in a column of integers, with days and months as they are in a time zone. */
    public NamedColumn plus(ColumnRef<?, ?> amount, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(call(new Shift(false, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Subtracts a duration from a time. */
    public NamedColumn minus(Duration duration) {
        return new NamedColumn(with(Operation.MINUS, duration));
    }

    /** Subtracts a number of units from a date or time. For an instant, a day is 24 hours. */
    public NamedColumn minus(long amount, TemporalUnit unit) {
        return new NamedColumn(call(new Shift(true, unit, null), amount));
    }

    /** Subtracts a number of units from an instant, with days and months as they are in a time zone. */
    public NamedColumn minus(long amount, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(call(new Shift(true, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Subtracts the number of units in a column of integers. For an instant, a day is 24 hours. */
    public NamedColumn minus(ColumnRef<?, ?> amount, TemporalUnit unit) {
        return new NamedColumn(call(new Shift(true, unit, null), amount));
    }

    /** Subtracts the number of units in a column of integers, with days and months as they are in a time zone. */
    public NamedColumn minus(ColumnRef<?, ?> amount, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(call(new Shift(true, unit, Arguments.present(zone, "zone")), amount));
    }

    /** Returns the duration from a date or time to a column or a time, which is negative if that is earlier. */
    public <T> Column<T, Duration> until(Object end) {
        return new Column<>(call(new Until(null, null), end));
    }

    /** Counts the whole units from a date or time to a column or a time, as {@code java.time} does. */
    public NamedColumn until(Object end, TemporalUnit unit) {
        return new NamedColumn(call(new Until(Arguments.present(unit, "unit"), null), end));
    }

    /**
     * Counts the whole units from an instant to a column or a fixed time, with days and months as they are in a time
     * zone.
     */
    public NamedColumn until(Object end, TemporalUnit unit, ZoneId zone) {
        return new NamedColumn(call(new Until(Arguments.present(unit, "unit"), Arguments.present(zone, "zone")), end));
    }

    /** Declares that this column holds durations, so that {@code sum}, {@code avg} and {@code percentile} accept it. */
    public <T> Column<T, Duration> asDuration() {
        return new Column<>(DurationTerm.of(term));
    }

    /** Returns the text in lower case, whatever the default locale. */
    public NamedColumn lower() {
        return new NamedColumn(call(new TextEdit.Case(false)));
    }

    /** Returns the text in upper case, whatever the default locale. */
    public NamedColumn upper() {
        return new NamedColumn(call(new TextEdit.Case(true)));
    }

    /**
     * Returns the code points from {@code from}, inclusive and counted from 0, to {@code to}, exclusive. A shorter text
     * gives those that it has.
     */
    public NamedColumn substring(int from, int to) {
        return new NamedColumn(call(new TextEdit.Substring(from, to)));
    }

    /** Appends strings and columns of text or enums. It is null if any of them is. */
    public NamedColumn concat(Object... parts) {
        return new NamedColumn(call(new TextEdit.Concat(), parts));
    }

    /** Counts the text's code points. */
    public NamedColumn length() {
        return new NamedColumn(call(new TextLength()));
    }

    /**
     * Matches a pattern as SQL's {@code LIKE} does: {@code %} is any text, {@code _} is one code point, and a backslash
     * makes the next character literal.
     */
    public <T> Condition<T> like(String pattern) {
        return test(Operator.LIKE, pattern);
    }

    /** Orders from the smallest value up, nulls last. */
    public <T> Sort<T> asc() {
        return Sort.by(term, false);
    }

    /** Orders from the largest value down, nulls last. */
    public <T> Sort<T> desc() {
        return Sort.by(term, true);
    }

    /** Sets the column, in an update, to a value or to one computed from the row as it was before. */
    public <T> Assignment<T> to(@Nullable Object value) {
        return Assignment.to(term, value);
    }

    /** Replaces each of the column's values, in an update, with a function of it, as {@link Column#map} does. */
    public <T> Assignment<T> map(Function<Object, ?> function) {
        return Assignment.mapping(term, function);
    }

    /** Matches cells that start with the text. */
    public <T> Condition<T> startsWith(String text) {
        return test(Operator.STARTS_WITH, text);
    }

    /** Matches cells that end with the text. */
    public <T> Condition<T> endsWith(String text) {
        return test(Operator.ENDS_WITH, text);
    }

    /** Matches cells that contain the text. */
    public <T> Condition<T> contains(String text) {
        return test(Operator.CONTAINS, text);
    }

    /** Matches cells equal to the text, ignoring case. */
    public <T> Condition<T> eqIgnoreCase(String text) {
        return test(Operator.EQ_IGNORE_CASE, text);
    }

    /** Matches cells that start with the text, ignoring case. */
    public <T> Condition<T> startsWithIgnoreCase(String text) {
        return test(Operator.STARTS_WITH_IGNORE_CASE, text);
    }

    /** Matches cells that end with the text, ignoring case. */
    public <T> Condition<T> endsWithIgnoreCase(String text) {
        return test(Operator.ENDS_WITH_IGNORE_CASE, text);
    }

    /** Matches cells that contain the text, ignoring case. */
    public <T> Condition<T> containsIgnoreCase(String text) {
        return test(Operator.CONTAINS_IGNORE_CASE, text);
    }

    /** Matches collections that have this element. */
    public <T> Condition<T> has(Object element) {
        return test(Operator.HAS, element);
    }

    /** Matches collections that have one of these elements; none if there are no elements. */
    public <T> Condition<T> hasAny(Collection<?> elements) {
        return testAll(Operator.HAS_ANY, elements);
    }

    /** Matches collections that have all of these elements. */
    public <T> Condition<T> hasAll(Collection<?> elements) {
        return testAll(Operator.HAS_ALL, elements);
    }

    /** Matches collections without an element. A null one is not empty. */
    public <T> Condition<T> isEmpty() {
        return test(Operator.IS_EMPTY);
    }

    /**
     * Returns a collection's elements, for {@code countBy}, {@code distinct}, {@code countDistinct} and {@code
     * groupBy}. A row counts once for each different element that it has.
     */
    public NamedColumn elements() {
        return new NamedColumn(new ElementsOf(term.unnamed()));
    }
}
