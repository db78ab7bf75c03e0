package io.colql.internal.operand;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A computed value that can be told from a row's own values, so that a query ordered by it can go on behind a row. */
public interface Positional extends Operand {
    /** Returns whether it reads stored columns only. */
    boolean hasPosition();

    /** Returns its value for a row with these values, as their codecs take them. */
    @Nullable
    Object valueFor(Function<StoredColumn, @Nullable Object> values);
}
