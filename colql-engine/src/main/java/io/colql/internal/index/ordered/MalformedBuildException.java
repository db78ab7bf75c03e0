package io.colql.internal.index.ordered;

/** A sort produced something other than each live row once, in order. Its message holds no value from a row. */
public final class MalformedBuildException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedBuildException(String message) {
        super(message);
    }
}
