package io.colql.internal.write;

/** One change to a table, which happens whole or not at all. */
@FunctionalInterface
public interface Statement {
    /** Makes the change in a draft, and returns the number of rows. */
    long apply(Draft draft);

    /** Counts and reports it, once it has taken effect and, outside a transaction, the lock is free. */
    default void report(long rows) {}
}
