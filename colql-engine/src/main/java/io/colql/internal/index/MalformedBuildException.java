package io.colql.internal.index;

/** A rebuild's result failed its check. Its message holds no value from a row. */
public final class MalformedBuildException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedBuildException(String message) {
        super(message);
    }
}
