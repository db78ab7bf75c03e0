package io.colql.internal.index;

import java.util.function.IntConsumer;

/**
 * Tasks that may run in any order and at once, after every task of the stage before.
 *
 * @param task runs the task with a given number
 */
public record Stage(Phase phase, int tasks, IntConsumer task) {
    /** What a stage's time is reported as. */
    public enum Phase {
        SORT,
        MERGE,
        VALIDATE
    }

    public static Stage single(Phase phase, Runnable task) {
        return new Stage(phase, 1, unused -> task.run());
    }
}
