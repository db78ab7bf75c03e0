package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a record component a {@linkplain IndexKind#SEARCH search} index. It needs {@code
 * org.apache.lucene:lucene-analysis-icu}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface SearchIndex {
    /**
     * A subclass of Lucene's {@code Analyzer} with a no-argument constructor. It splits both this column and the search
     * text into words. It still applies if the index is dropped.
     */
    Class<?> analyzer() default void.class;
}
