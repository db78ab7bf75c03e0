package io.colql.sample.search;

import static io.colql.sample.search.BadParameterException.problem;

import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.colql.ColqlException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.util.ClassUtils;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Turns failures into problem details (RFC 9457) that say what to change. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
    private static final String INVALID = "is not a valid value";
    private static final Map<Class<?>, String> EXPECTED = Map.of(
            Long.class, "must be a whole number of up to 18 digits, such as 1000",
            Integer.class, "must be a whole number of up to 9 digits, such as 12",
            BigDecimal.class, "must be a number, such as 12.50",
            Boolean.class, "must be true or false",
            Instant.class, "must be a time, such as 2025-01-31T12:00:00Z",
            UUID.class, "must be a UUID",
            String.class, "must be text");

    @ExceptionHandler
    ProblemDetail refused(ColqlException refusal) {
        HttpStatus status = switch (refusal.code()) {
            case DUPLICATE_KEY -> HttpStatus.CONFLICT;
            case TYPE_MISMATCH, OUT_OF_RANGE, UNKNOWN_VALUE, NULL_VALUE, LIMIT_EXCEEDED -> HttpStatus.BAD_REQUEST;
            default -> throw refusal; // Not the caller's fault: let it be logged, as a 500.
        };
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(status, refusal.getMessage());
        problem.setProperty("code", refusal.code());
        if (refusal.column() != null) {
            problem.setProperty("parameter", refusal.column());
        }
        return problem;
    }

    @Override
    protected ResponseEntity<Object> handleMethodArgumentNotValid(
            MethodArgumentNotValidException failure, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        FieldError error = failure.getFieldErrors().stream()
                .min(Comparator.comparing(FieldError::getField))
                .orElseThrow();
        String reason = error.contains(TypeMismatchException.class)
                ? expected(error.unwrap(TypeMismatchException.class).getRequiredType())
                : String.valueOf(error.getDefaultMessage());
        return badRequest(error.getField(), reason);
    }

    @Override
    protected ResponseEntity<Object> handleTypeMismatch(
            TypeMismatchException failure, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return badRequest(String.valueOf(failure.getPropertyName()), expected(failure.getRequiredType()));
    }

    @Override
    protected ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException failure, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        if (!(failure.getCause() instanceof JsonMappingException cause)
                || cause.getPath().isEmpty()) {
            return badRequest("body", "must be a JSON object");
        }
        // An entry goes by the name that validation gives it, such as stock[OSLO].
        String field = cause.getPath().stream()
                .map(JsonMappingException.Reference::getFieldName)
                .filter(Objects::nonNull)
                .reduce((outer, inner) -> outer + "[" + inner + "]")
                .orElse("body");
        if (cause instanceof UnrecognizedPropertyException) {
            return badRequest(field, "is not a field of this request");
        }
        if (cause.getCause() instanceof InputCoercionException tooLarge) {
            return badRequest(field, expected(tooLarge.getTargetType()));
        }
        return badRequest(field, expected(cause instanceof MismatchedInputException bad ? bad.getTargetType() : null));
    }

    private static String expected(@Nullable Class<?> type) {
        if (type == null) {
            return INVALID;
        }
        if (Collection.class.isAssignableFrom(type)) {
            return "must be an array";
        }
        if (Map.class.isAssignableFrom(type)) {
            return "must be an object";
        }
        return type.isEnum()
                ? "must be one of " + Arrays.toString(type.getEnumConstants())
                : EXPECTED.getOrDefault(ClassUtils.resolvePrimitiveIfNecessary(type), INVALID);
    }

    private static ResponseEntity<Object> badRequest(String parameter, String reason) {
        return ResponseEntity.badRequest().body(problem(parameter, reason));
    }
}
