package io.colql;

import io.colql.internal.expression.ElementsOf;
import io.colql.internal.expression.NamedTerm;
import io.colql.internal.expression.Operator;
import io.colql.internal.expression.Term;
import java.util.Collection;

/**
 * A {@code Set} or {@code List} column. Collections have no order among each other, but can be compared whole with
 * {@code eq} and grouped by.
 *
 * @param <T> the record
 * @param <C> the component's type
 * @param <E> its elements
 */
public final class CollectionColumn<T, C extends Collection<E>, E> extends Column<T, C> {
    CollectionColumn(Term term) {
        super(term);
    }

    @Override
    public CollectionColumn<T, C, E> as(String name) {
        return new CollectionColumn<>(NamedTerm.of(name, term));
    }

    /** Matches collections that have this element. */
    public Condition<T> has(E element) {
        return test(Operator.HAS, element);
    }

    /** Matches collections that have one of these elements; none if there are no elements. */
    public Condition<T> hasAny(Collection<? extends E> elements) {
        return testAll(Operator.HAS_ANY, elements);
    }

    /** Matches collections that have all of these elements. */
    public Condition<T> hasAll(Collection<? extends E> elements) {
        return testAll(Operator.HAS_ALL, elements);
    }

    /** Matches collections without an element. A null one is not empty. */
    public Condition<T> isEmpty() {
        return test(Operator.IS_EMPTY);
    }

    /**
     * Returns a collection's elements, for {@code countBy}, {@code distinct}, {@code countDistinct} and {@code
     * groupBy}. A row counts once for each different element that it has.
     */
    public Column<T, E> elements() {
        return new Column<>(new ElementsOf(term.unnamed()));
    }
}
