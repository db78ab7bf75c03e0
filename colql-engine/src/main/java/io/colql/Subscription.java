package io.colql;

/** A listener's place at a table. */
public interface Subscription extends AutoCloseable {
    /** Ends it, from any thread and any number of times. A call of the listener that is under way is not waited for. */
    @Override
    void close();
}
