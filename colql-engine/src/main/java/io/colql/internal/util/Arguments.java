package io.colql.internal.util;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks on what callers pass in. Each failure is {@code INVALID_ARGUMENT}. */
public final class Arguments {
    private Arguments() {}

    public static void check(boolean condition, String problem) {
        if (!condition) {
            throw invalid(problem);
        }
    }

    public static <V> V present(@Nullable V value, String what) {
        if (value == null) {
            throw invalid("the " + what + " must not be null");
        }
        return value;
    }

    public static long notNegative(long value, String what) {
        if (value < 0) {
            throw invalid("the " + what + " must be 0 or more, got " + value);
        }
        return value;
    }

    public static int positive(int value, String what) {
        if (value < 1) {
            throw invalid("the " + what + " must be 1 or more, got " + value);
        }
        return value;
    }

    /** Returns an immutable copy of a collection that holds no null. */
    public static <E> List<E> copyOf(@Nullable Collection<? extends E> elements, String what) {
        for (E element : present(elements, what)) {
            if (element == null) {
                throw invalid("the " + what + " must not include null");
            }
        }
        return List.copyOf(elements);
    }

    /** Returns an immutable copy of an array that holds no null. */
    public static <E> List<E> listOf(E @Nullable [] elements, String what) {
        return copyOf(Arrays.asList(present(elements, what)), what);
    }

    private static ColqlException invalid(String problem) {
        return new ColqlException(ErrorCode.INVALID_ARGUMENT, problem);
    }
}
