package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Deletes each row once its {@code Instant} or {@code OffsetDateTime} is this old, as {@link
 * ColTable.Builder#expireAfter} does.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface ExpireAfter {
    /**
     * A whole number of {@code ms}, {@code s}, {@code m}, {@code h} or {@code d}, such as {@code "15m"}; or ISO 8601.
     */
    String value();
}
