package io.colql;

/** Hears of each terminal operation that succeeds, on its thread. Whatever a listener throws is logged and dropped. */
@FunctionalInterface
public interface QueryListener {
    /** Called once, after the operation. It must be quick and thread-safe. */
    void onQuery(QueryInfo info);
}
