package io.colql;

/** Hears of each step in an index's lifecycle, on any thread. Whatever a listener throws is logged and dropped. */
@FunctionalInterface
public interface IndexListener {
    /** Called after the step, possibly while writers wait: it must be quick, thread-safe, and not write the table. */
    void onIndexEvent(IndexEvent event);
}
