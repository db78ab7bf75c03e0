package io.colql.internal.load;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how cells are built, so that a regular expression runs once for each shape and not for each cell. A cell's
 * shape is its text with a zero for every digit. Threads may race here, since entries are immutable.
 */
public final class Shapes<F> {
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry<F>(char[] shape, @Nullable F form) {}

    private static final int SLOTS = 1021;
    private static final int MAX_MISFIT_CHARS = 32;

    private final Function<String, @Nullable F> analysis;
    private final @Nullable Entry<F>[] entries;

    @SuppressWarnings("unchecked")
    public Shapes(Function<String, @Nullable F> analysis) {
        this.analysis = analysis;
        this.entries = (Entry<F>[]) new Entry<?>[SLOTS];
    }

    /** Returns what the analysis makes of this text's shape, or null if it has no digit. */
    public @Nullable F formOf(String text) {
        int hash = 0;
        boolean digits = false;
        char[] shape = new char[text.length()];
        for (int i = 0; i < shape.length; i++) {
            char c = text.charAt(i);
            shape[i] = c >= '0' && c <= '9' ? '0' : c;
            digits |= shape[i] == '0';
            hash = 31 * hash + shape[i];
        }
        int slot = (hash >>> 1) % SLOTS;
        Entry<F> known = entries[slot];
        if (known != null && Arrays.equals(known.shape(), shape)) {
            return known.form();
        }
        F form = digits ? analysis.apply(new String(shape)) : null;
        if (form != null || (digits && shape.length <= MAX_MISFIT_CHARS)) {
            entries[slot] = new Entry<>(shape, form);
        }
        return form;
    }
}
