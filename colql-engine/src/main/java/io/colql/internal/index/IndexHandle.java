package io.colql.internal.index;

import java.util.concurrent.atomic.LongAdder;

/** The identity of an index from its creation until it is dropped, across all the versions that hold it. */
public final class IndexHandle {
    private final IndexDefinition definition;
    private final String name;
    private final LongAdder uses = new LongAdder();
    private final LongAdder fallbacks = new LongAdder();

    public IndexHandle(IndexDefinition definition) {
        this.definition = definition;
        this.name = definition.name();
    }

    public IndexDefinition definition() {
        return definition;
    }

    public String name() {
        return name;
    }

    public LongAdder uses() {
        return uses;
    }

    public LongAdder fallbacks() {
        return fallbacks;
    }

    /** Equality is identity, but not the hash: a model checker replaces identity hashes in mid-run. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
