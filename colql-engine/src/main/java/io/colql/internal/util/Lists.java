package io.colql.internal.util;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** What streams would do, for the short lists on every query's path: setting one up costs more than a small query's work. */
public final class Lists {
    private Lists() {}

    public static <E, R> List<R> map(List<? extends E> list, Function<? super E, ? extends R> function) {
        List<R> results = new ArrayList<>(list.size());
        for (int i = 0; i < list.size(); i++) {
            results.add(function.apply(list.get(i)));
        }
        return results;
    }

    public static <E> boolean any(List<? extends E> list, Predicate<? super E> test) {
        for (int i = 0; i < list.size(); i++) {
            if (test.test(list.get(i))) {
                return true;
            }
        }
        return false;
    }

    public static <E> List<E> concat(List<? extends E> first, List<? extends E> second) {
        List<E> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return both;
    }
}
