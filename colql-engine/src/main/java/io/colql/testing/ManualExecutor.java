package io.colql.testing;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Queues tasks, and runs them on the test's thread only when told to. A rebuild is a chain of small tasks, so {@link
 * #runNext()} stops in the middle of one and {@link #runAll()} finishes it. Thread-safe.
 */
public final class ManualExecutor implements Executor {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

    /** Creates an executor with no tasks. */
    public ManualExecutor() {}

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /** Runs the oldest task, and returns whether there was one. */
    public boolean runNext() {
        Runnable task = tasks.poll();
        if (task == null) {
            return false;
        }
        task.run();
        return true;
    }

    /** Runs tasks, and those that they queue, until none is left. Returns how many ran. */
    public int runAll() {
        int count = 0;
        while (runNext()) {
            count++;
        }
        return count;
    }

    /** Returns the number of tasks that wait. */
    public int pending() {
        return tasks.size();
    }

    /** Forgets the waiting tasks, as an executor does when it is shut down. */
    public void dropAll() {
        tasks.clear();
    }
}
