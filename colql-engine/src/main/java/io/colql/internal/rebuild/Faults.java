package io.colql.internal.rebuild;

import io.colql.internal.index.Stage;

/** Lets a test make a rebuild slow, fail, or produce a malformed result. */
public interface Faults {
    /** Called on the thread of each task, within its measured time. */
    default void beforeTask(Stage.Phase phase) {}

    /** Returns the rows to validate in place of those that the sort produced. */
    default int[] afterSort(int[] rows) {
        return rows;
    }
}
