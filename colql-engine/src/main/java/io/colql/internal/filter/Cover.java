package io.colql.internal.filter;

import io.colql.internal.language.Alphabet;
import io.colql.internal.storage.BytesPredicate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an index can look up in place of a test of interned values: each value that passes is in one of the parts.
 *
 * @param isExact whether each value in them passes too
 */
public record Cover<P>(List<P> parts, boolean isExact) {
    /** Returns the intervals, with case folded or not, that cover a test; or null if it has none. */
    static @Nullable Cover<TextInterval> intervals(BytesPredicate test, boolean folded) {
        return of(
                test,
                part -> part instanceof TextRange range && range.interval.folded() == folded ? range.interval : null,
                TextInterval::intersection);
    }

    /** Returns the intervals of a language's sort keys that cover a test, or null. */
    static @Nullable Cover<TextInterval> sortKeys(BytesPredicate test, Alphabet alphabet) {
        return of(
                test,
                part -> part instanceof AlphabeticalBound bound
                                && bound.alphabet().equals(alphabet)
                        ? bound.interval()
                        : null,
                TextInterval::intersection);
    }

    /** Returns the tests of elements that cover a test, or null. */
    static @Nullable Cover<ElementTest> elements(BytesPredicate test) {
        return of(
                test,
                part -> part instanceof ElementTest elements
                                && (elements.need() != ElementTest.Need.ALL
                                        || !elements.elements().isEmpty())
                        ? elements
                        : null,
                // Those that one test can stand for were merged already.
                (first, second) -> null);
    }

    private static <P> @Nullable Cover<P> of(
            BytesPredicate test, Function<BytesPredicate, @Nullable P> partOf, BiFunction<P, P, @Nullable P> both) {
        JoinedTests joined = test instanceof JoinedTests several ? several : new JoinedTests(false, List.of(test));
        List<P> parts = new ArrayList<>(1);
        boolean exact = true;
        for (BytesPredicate one : joined.tests()) {
            P part = partOf.apply(one);
            if (part == null && !joined.all()) {
                return null;
            }
            if (part != null && (parts.isEmpty() || !joined.all())) {
                parts.add(part);
            } else {
                P narrower = part == null ? null : both.apply(parts.get(0), part);
                exact &= narrower != null;
                if (narrower != null) {
                    parts.set(0, narrower);
                }
            }
        }
        return parts.isEmpty() ? null : new Cover<>(parts, exact);
    }
}
