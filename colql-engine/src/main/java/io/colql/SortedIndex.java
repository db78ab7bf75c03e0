package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a record component a {@linkplain IndexKind#SORTED sorted} index. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface SortedIndex {
    /**
     * Whether it orders text in any case, and so serves the {@code IgnoreCase} conditions and {@link
     * Sort#ignoreCase()}.
     */
    boolean ignoreCase() default false;
}
