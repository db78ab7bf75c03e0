package io.colql.internal.index;

import java.util.List;
import java.util.function.UnaryOperator;

/** The work of making one build, as stages of small tasks that any thread may run. */
public interface Rebuild<B extends IndexBuild> {
    List<Stage> stages();

    /** Returns the memory that it needs only while it runs. */
    long scratchBytes();

    /** Returns that memory and the build's together. */
    long totalBytes();

    /** Returns the build, once every stage has run. */
    B result();

    /** Passes the build's rows through a function just before they are validated, so that a test can damage them. */
    default void beforeValidation(UnaryOperator<int[]> function) {}

    /** Runs every task on this thread. */
    default B run() {
        for (Stage stage : stages()) {
            for (int task = 0; task < stage.tasks(); task++) {
                stage.task().accept(task);
            }
        }
        return result();
    }
}
