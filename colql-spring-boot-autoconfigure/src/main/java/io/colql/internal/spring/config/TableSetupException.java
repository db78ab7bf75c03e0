package io.colql.internal.spring.config;

import io.colql.ColqlException;
import io.colql.ErrorCode;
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
        super(problem + " " + actionFor(cause, action), cause);
        this.problem = problem;
        this.action = actionFor(cause, action);
    }

    /** If a library is missing, the declaration is right, and the problem names the dependency. */
    private static String actionFor(@Nullable Throwable cause, String otherwise) {
        return cause instanceof ColqlException refusal && refusal.code() == ErrorCode.MISSING_LIBRARY
                ? "Add that dependency to the application's build."
                : otherwise;
    }

    String problem() {
        return problem;
    }

    String action() {
        return action;
    }
}
