package io.colql.sample.search;

import io.colql.ColqlException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;

/** A 400 whose problem detail names the parameter, or the field of the body, that is at fault. */
public class BadParameterException extends ErrorResponseException {
    public BadParameterException(String parameter, String reason) {
        super(HttpStatus.BAD_REQUEST, problem(parameter, reason), null);
    }

    /** Blames the parameter for a refusal by the table, and passes on the refusal's code. */
    public BadParameterException(String parameter, ColqlException refusal) {
        this(parameter, refusal.column() == null ? refusal.detail() : describe(refusal));
        getBody().setProperty("code", refusal.code());
    }

    private static String describe(ColqlException refusal) {
        return "column '" + refusal.column() + "': " + refusal.detail();
    }

    static ProblemDetail problem(String parameter, String reason) {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, parameter + ": " + reason);
        problem.setProperty("parameter", parameter);
        return problem;
    }
}
