package io.colql;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names a record's table. In a Spring Boot application the record also gets a {@code ColTable} bean. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ColqlTable {
    /** The table's name; by default the record's simple name with a lower-case first letter. */
    String value() default "";

    /** Unique indexes, each a column or several, as in {@code "shop+code"}. */
    String[] uniqueIndexes() default {};

    /** Equality indexes, each a column or several. */
    String[] equalityIndexes() default {};

    /** Sorted indexes, each a column or several, as in {@code "category+price.amount"} or {@code "lower(name)"}. */
    String[] sortedIndexes() default {};

    /** Columns that each get a {@linkplain IndexKind#SEARCH search} index. */
    String[] searchIndexes() default {};
}
