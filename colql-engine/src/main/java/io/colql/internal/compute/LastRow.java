package io.colql.internal.compute;

import io.colql.internal.util.PerThread;
import java.util.function.IntToLongFunction;

/**
 * Remembers a function's answer for the row that each thread last asked about. A reader asks whether a row is null and
 * then for its cell, so values inside each other would otherwise double their work at each level.
 */
public final class LastRow {
    private static final class Answer {
        int row = -1;
        long value;
    }

    private final PerThread<Answer> answers = new PerThread<>(Answer::new);
    private final IntToLongFunction function;

    public LastRow(IntToLongFunction function) {
        this.function = function;
    }

    public long get(int row) {
        Answer last = answers.get();
        if (last.row != row) {
            last.value = function.applyAsLong(row);
            last.row = row;
        }
        return last.value;
    }
}
