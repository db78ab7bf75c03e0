package io.colql.bench;

import java.util.List;
import java.util.Optional;

/** A set of workloads, and the targets that their figures are held to. */
interface Suite {
    String name();

    String title(Options options);

    default List<Engine> engines() {
        return List.of(Engine.COLQL);
    }

    /** Returns the table sizes, ascending. */
    default List<Integer> sizes(Options options) {
        return options.rowsOr(10_000_000);
    }

    default long heapMegabytes(Engine engine, int rows) {
        return engine.heapMegabytes(rows);
    }

    /** Returns why the suite cannot run here. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    /** Measures one engine at one size, in a JVM that does nothing else. */
    void measure(Recorder recorder);

    /** States the targets, once every engine has run. */
    void judge(Targets targets, List<Integer> sizes);
}
