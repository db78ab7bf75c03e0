package io.colql;

/** A running listener, from {@link ColTable#onChange} or {@link Query#watch}. It runs until it is closed. */
public interface Subscription extends AutoCloseable {
    /** Ends it, from any thread and any number of times. A call of the listener that is under way is not waited for. */
    @Override
    void close();
}
