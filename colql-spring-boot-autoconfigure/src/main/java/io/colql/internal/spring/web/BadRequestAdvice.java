package io.colql.internal.spring.web;

import io.colql.internal.util.BadRequestException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Answers a client's mistake with a problem detail, on Spring MVC and WebFlux. The application's own advice comes first. */
@RestControllerAdvice
final class BadRequestAdvice {
    @ExceptionHandler
    ProblemDetail refuse(BadRequestException e) {
        String place = e.column() == null ? "" : "column '" + e.column() + "': ";
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, place + e.detail());
        problem.setProperty("code", e.code().name());
        if (e.column() != null) {
            problem.setProperty("column", e.column());
        }
        return problem;
    }
}
