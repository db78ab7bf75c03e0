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
     * A subclass of Lucene's {@code Analyzer} with a constructor without parameters, which cuts this column and the text
     * typed for it into words. It belongs to the column, so it stays if the index is dropped.
     */
    Class<?> analyzer() default void.class;
}
