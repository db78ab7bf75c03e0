package io.colql;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A read or a write, and what the oracle says comes of it.
 *
 * @param expected a value, the {@link ErrorCode} of a refusal, or the exception that the caller's own code throws
 * @param <V> what it runs on
 */
record Step<V>(String description, Function<V, Object> action, Object expected) {
    /** A floating result, whose last digits depend on the order of addition. */
    record Near(double value, double tolerance) {}

    /** An {@code OffsetDateTime} of which only the instant is promised. */
    record AtAnyOffset(Instant instant) {}

    boolean fails() {
        return expected instanceof ErrorCode || expected instanceof RuntimeException;
    }

    /** Runs the step, checks its outcome, and returns it. */
    Object verify(V target) {
        Object actual;
        try {
            actual = action.apply(target);
        } catch (RuntimeException e) {
            actual = e instanceof ColqlException refusal ? refusal.code() : e;
            if (!actual.equals(expected)) {
                throw new AssertionError(description + "\nfailed unexpectedly", e);
            }
        }
        String difference = difference(expected, actual);
        if (difference != null) {
            throw new AssertionError(description + "\n" + difference);
        }
        return actual;
    }

    private static String difference(Object expected, Object actual) {
        if (expected instanceof Map<?, ?> left && actual instanceof Map<?, ?> right) {
            return difference(List.copyOf(left.entrySet()), List.copyOf(right.entrySet()));
        }
        if (expected instanceof Map.Entry<?, ?> left && actual instanceof Map.Entry<?, ?> right) {
            return same(left.getKey(), right.getKey()) && same(left.getValue(), right.getValue())
                    ? null
                    : "expected " + left + ", got " + right;
        }
        if (expected instanceof List<?> left && actual instanceof List<?> right) {
            String sizes = "of " + left.size() + " expected and " + right.size() + " actual elements";
            for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
                String inner = difference(left.get(i), right.get(i));
                if (inner != null) {
                    return sizes + ", at " + i + ": " + inner;
                }
            }
            return left.size() == right.size() ? null : sizes + ", one list ends early";
        }
        return same(expected, actual) ? null : "expected " + typed(expected) + ", got " + typed(actual);
    }

    private static boolean same(Object expected, Object actual) {
        if (expected instanceof Near near) {
            return actual instanceof Double value && Math.abs(value - near.value()) <= near.tolerance();
        }
        if (expected instanceof AtAnyOffset any) {
            return actual instanceof OffsetDateTime time && time.toInstant().equals(any.instant());
        }
        if (expected instanceof Double left && actual instanceof Double right) {
            return left.doubleValue() == right.doubleValue(); // H2 has no negative zero.
        }
        if (expected instanceof Float left && actual instanceof Float right) {
            return left.floatValue() == right.floatValue();
        }
        return expected == null ? actual == null : expected.equals(actual);
    }

    private static String typed(Object value) {
        return value == null ? "null" : value + " (" + value.getClass().getSimpleName() + ")";
    }
}
