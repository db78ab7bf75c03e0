package io.colql.bench;

/** One call of a workload. */
@FunctionalInterface
interface Operation {
    /** Derives its parameters from the call's number, and returns an answer that depends on all that it read. */
    double run(long call);
}
