package io.colql.internal.write;

import io.colql.internal.version.Publisher;
import java.util.List;

/** What follows the commits of some tables from inside their writes: a materialized view, or some watches. */
public interface Dependent {
    /**
     * Returns what has its lock, which was made after those of its sources and so is taken after them. No source
     * publishes a commit without that lock, so whoever holds it sees all the sources stand still.
     */
    Publisher publisher();

    /** Returns those that follow it in turn. */
    List<Dependent> dependents();

    /** Returns whether it shows a past moment of its sources. */
    boolean isBehind();

    /** Returns whether it cannot be read until it has run its query again. */
    default boolean hasFailed() {
        return false;
    }

    /** Takes in a write that is about to be published, under its lock. */
    void prepare(Cascade write);

    /** Hears, still under its lock, that the write was published. It never throws. */
    void published();

    /** Hears that the write has let go of its locks. It never throws. */
    default void unlocked() {}
}
