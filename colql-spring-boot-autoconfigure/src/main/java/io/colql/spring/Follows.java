package io.colql.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a record's table follow a PostgreSQL table, as the property {@code source.postgres-table} does. The other
 * {@code source} properties still apply. A property that names another source overrides this annotation.
 *
 * <pre>
 * &#64;ColqlTable("rentals")
 * &#64;Follows("public.rental")
 * record Rental(&#64;PrimaryKey int rentalId, Instant rentalDate) {}
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Follows {
    /** The table of the database, named as in SQL. */
    String value();
}
