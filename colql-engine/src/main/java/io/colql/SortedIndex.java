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

    /**
     * A language tag such as {@code "fr"}. The index then has that language's order, and serves {@link Sort#collate},
     * {@code eq} and {@code in}, but no range or prefix. It needs {@code com.ibm.icu:icu4j}.
     */
    String collate() default "";
}
