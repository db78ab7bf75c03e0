package io.colql;

/**
 * Hears of each terminal operation that succeeds, on its thread. Whatever a listener throws is logged and dropped.
 *
 * <p>It hears of the operations of a transaction as they happen, under the writer's lock, although they may yet be
 * rolled back. It also hears of its own queries, so it should not query the table.
 */
@FunctionalInterface
public interface QueryListener {
    /** Called once, after the operation. It must be quick and thread-safe. */
    void onQuery(QueryInfo info);
}
