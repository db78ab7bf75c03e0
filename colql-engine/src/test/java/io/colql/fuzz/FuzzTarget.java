package io.colql.fuzz;

import java.util.List;
import java.util.stream.Stream;

/**
 * A parser of ours. It must refuse an input with a {@link io.colql.ColqlException}, or make something sound of it.
 * {@link MutationTest} and {@link JazzerTest} supply the inputs.
 */
interface FuzzTarget {
    static Stream<FuzzTarget> all() {
        return Stream.of(FileTarget.values(), TextTarget.values(), MessageTarget.values())
                .flatMap(Stream::of);
    }

    String name();

    /** Returns sound inputs for changes to start from. */
    List<byte[]> seeds();

    /** Returns false if the input is refused, and throws only if the parser is at fault. */
    boolean accepts(byte[] input);
}
