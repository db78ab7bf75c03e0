package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** States a record component's column type and nullability, in place of the default for its Java type. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface ColqlType {
    /**
     * A name that {@link ColumnType#parse} accepts, such as {@code "decimal(2)"} or {@code "string?"}. An enum
     * component takes plain {@code "dictionary"} or {@code "dictionary?"}.
     */
    String value();
}
