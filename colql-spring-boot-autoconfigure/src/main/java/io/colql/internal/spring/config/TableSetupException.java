package io.colql.internal.spring.config;

import org.jspecify.annotations.Nullable;

/** A table cannot be made as it is declared. It says what is wrong, and what to change. */
public final class TableSetupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String action;

    public TableSetupException(String problem, String action) {
        this(problem, action, null);
    }

    public TableSetupException(String problem, String action, @Nullable Throwable cause) {
        super(problem + " " + action, cause);
        this.problem = problem;
        this.action = action;
    }

    String problem() {
        return problem;
    }

    String action() {
        return action;
    }
}
